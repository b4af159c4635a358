package inspector

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"time"

	"github.com/tickwire/tickwire/internal/server/inspector/probe"
	"github.com/tickwire/tickwire/internal/server/rooms"
)

// roomTimeout is how long a request waits for a room. It is below the server's write timeout.
const roomTimeout = 20 * time.Second

type api struct{ rooms *rooms.Set }

// Handler returns the routes under /inspector/api/. It checks no token.
func Handler(set *rooms.Set) http.Handler {
	const room = "/inspector/api/rooms/{room}"
	a, mux := api{set}, http.NewServeMux()
	mux.Handle("GET /inspector/api/rooms", answer(func(*http.Request) ([]rooms.Info, error) { return set.List(), nil }))
	mux.Handle("GET "+room, readRoute(a, (*probe.Probe).Overview))
	mux.Handle("GET "+room+"/rules", readRoute(a, (*probe.Probe).Rules))
	mux.Handle("GET "+room+"/ticks", readRoute(a, (*probe.Probe).Ticks))
	mux.Handle("GET "+room+"/traffic", readRoute(a, (*probe.Probe).Traffic))
	mux.Handle("GET "+room+"/errors", readRoute(a, (*probe.Probe).Faults))
	mux.Handle("GET "+room+"/commands", readRoute(a, (*probe.Probe).Commands))
	mux.Handle("GET "+room+"/entities", answer(a.entities))
	mux.Handle("GET "+room+"/entities/{id}", answer(a.entity))
	mux.Handle("POST "+room+"/errors/clear", answer(func(r *http.Request) (struct{}, error) {
		return struct{}{}, a.inspect(r, func(p *probe.Probe) error { p.ClearFaults(); return nil })
	}))
	mux.Handle("POST "+room+"/commands", answer(a.send))
	mux.Handle("POST "+room+"/pause", controlRoute(func(ctx context.Context, name string) error { return set.SetPaused(ctx, name, true) }))
	mux.Handle("POST "+room+"/resume", controlRoute(func(ctx context.Context, name string) error { return set.SetPaused(ctx, name, false) }))
	mux.Handle("POST "+room+"/step", controlRoute(set.Step))
	return mux
}

// inspect runs look inside the room that a request names.
func (a api) inspect(r *http.Request, look func(*probe.Probe) error) error {
	return a.rooms.Inspect(r.Context(), r.PathValue("room"), look)
}

// readRoute returns a route that reads from a room and takes no parameters. The room resumes before the result
// is encoded.
func readRoute[T any](a api, read func(*probe.Probe) T) http.Handler {
	return answer(func(r *http.Request) (result T, err error) {
		err = a.inspect(r, func(p *probe.Probe) error { result = read(p); return nil })
		return result, err
	})
}

func controlRoute(act func(ctx context.Context, room string) error) http.Handler {
	return answer(func(r *http.Request) (struct{}, error) { return struct{}{}, act(r.Context(), r.PathValue("room")) })
}

// answer sends a result as JSON, and an error as plain text.
func answer[T any](work func(*http.Request) (T, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeout(r.Context(), roomTimeout)
		defer cancel()
		result, err := work(r.WithContext(ctx))
		if err != nil {
			refuse(w, err)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		_ = json.NewEncoder(w).Encode(result) // Only the connection can fail.
	})
}

// A requestError says what is wrong with a request.
type requestError struct{ error }

func refuse(w http.ResponseWriter, err error) {
	switch _, isBadRequest := errors.AsType[requestError](err); {
	case isBadRequest:
		http.Error(w, err.Error(), http.StatusBadRequest)
	case errors.Is(err, rooms.ErrNoRoom), errors.Is(err, probe.ErrNoPlayer), errors.Is(err, probe.ErrNoEntity):
		http.Error(w, err.Error(), http.StatusNotFound)
	case errors.Is(err, context.DeadlineExceeded):
		http.Error(w, "the room is too busy to answer", http.StatusServiceUnavailable)
	default:
		http.Error(w, err.Error(), http.StatusInternalServerError)
	}
}
