package admin

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/server/rooms"
	"github.com/tickwire/tickwire/systems"
)

const (
	maxParamsBytes = 64 << 10
	// commandTimeout is below the server's write timeout, and above the default lease of a cluster's dead node.
	commandTimeout = 20 * time.Second
)

// commandRoute runs a command as the game, and answers with its outcome.
func commandRoute(set *rooms.Set) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		params, err := readParams(http.MaxBytesReader(w, r.Body, maxParamsBytes))
		if _, isTooLarge := errors.AsType[*http.MaxBytesError](err); isTooLarge {
			http.Error(w, fmt.Sprintf("the parameters may take at most %d bytes", maxParamsBytes), http.StatusRequestEntityTooLarge)
			return
		} else if err != nil {
			http.Error(w, "the body must be a JSON object with the command's parameters: "+err.Error(), http.StatusBadRequest)
			return
		}
		ctx, cancel := context.WithTimeout(r.Context(), commandTimeout)
		defer cancel()
		err = set.Execute(ctx, r.PathValue("room"), r.PathValue("command"), params)
		if address, isElsewhere := rooms.NodeOf(err); isElsewhere {
			w.Header().Set("Location", "//"+address+r.URL.EscapedPath()) // The scheme stays as it is.
			http.Error(w, err.Error(), http.StatusTemporaryRedirect)
		} else if err != nil {
			http.Error(w, err.Error(), statusOf(err))
		} else {
			fmt.Fprintln(w, "ok")
		}
	}
}

func readParams(body io.Reader) (params ecs.Fields, err error) {
	text, err := io.ReadAll(body)
	if err == nil && len(bytes.TrimSpace(text)) > 0 {
		err = json.Unmarshal(text, &params)
	}
	if mismatch, is := errors.AsType[*json.UnmarshalTypeError](err); is {
		err = fmt.Errorf("got a JSON %s", mismatch.Value)
	}
	if params == nil {
		params = ecs.Fields{}
	}
	return params, err
}

func statusOf(err error) int {
	switch _, isRefusal := errors.AsType[systems.Refusal](err); {
	case errors.Is(err, rooms.ErrNotAccepted):
		return http.StatusBadRequest
	case errors.Is(err, rooms.ErrNoRoom):
		return http.StatusNotFound
	case errors.Is(err, rooms.ErrCommandFailed):
		return http.StatusInternalServerError
	case errors.Is(err, rooms.ErrOutcomeUnknown):
		return http.StatusGatewayTimeout
	case isRefusal:
		return http.StatusUnprocessableEntity
	}
	return http.StatusServiceUnavailable
}
