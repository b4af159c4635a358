package inspector

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/tickwire/tickwire/internal/encoding/payload"
	"github.com/tickwire/tickwire/internal/server/inspector/probe"
)

const maxCommandBytes = 64 << 10

// send queues a command and answers at once, since the next tick of a paused room may be a long way off.
func (a api) send(r *http.Request) (sent probe.SentCommand, err error) {
	command, err := parseCommand(r)
	if err != nil {
		return sent, requestError{fmt.Errorf(`a command is {"name": ..., "params": {...}, "player": id}: %w`, err)}
	}
	err = a.inspect(r, func(p *probe.Probe) error { sent = p.Send(command); return nil })
	return sent, err
}

func parseCommand(r *http.Request) (c probe.Command, err error) {
	decoder := json.NewDecoder(http.MaxBytesReader(nil, r.Body, maxCommandBytes))
	decoder.DisallowUnknownFields()
	switch err := decoder.Decode(&c); {
	case err != nil:
		return c, err
	case !isAtEnd(decoder):
		return c, errors.New("more follows it")
	case c.Name == "":
		return c, errors.New("the name is missing")
	}
	if c.Params == nil {
		c.Params = map[string]any{}
	}
	_, err = payload.Copy(c.Params) // Copy refuses values that a recording or a save could not hold.
	return c, err
}

// isAtEnd reports whether no input is left. Decoder.More would ignore everything from a stray closing bracket
// on.
func isAtEnd(decoder *json.Decoder) bool {
	_, err := decoder.Token()
	return errors.Is(err, io.EOF)
}
