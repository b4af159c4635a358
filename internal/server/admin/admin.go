package admin

import (
	"crypto/sha256"
	"crypto/subtle"
	"encoding/json"
	"fmt"
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"github.com/tickwire/tickwire/internal/server/inspector"
	"github.com/tickwire/tickwire/internal/server/rooms"
)

// AddRoutes adds the operator's routes to mux. The token is the admin token.
func AddRoutes(mux *http.ServeMux, token string, set *rooms.Set, metrics http.Handler) {
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) {
		if err := set.Health(); err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "ok")
	})
	mux.HandleFunc("GET /rooms", func(w http.ResponseWriter, r *http.Request) {
		list := set.List()
		if !isConfidential(r) || !isToken(token, offeredToken(r)) {
			list = slices.DeleteFunc(list, func(room rooms.Info) bool { return !room.Listed })
		}
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(list) // Only the connection can fail.
	})
	mux.Handle("GET /metrics", guard(token, bearerOrPassword, metrics))
	mux.Handle("GET /debug/pprof/{name...}", guard(token, bearerOrPassword, http.HandlerFunc(serveProfile)))
	mux.Handle("POST /rooms/{room}/commands/{command}", guard(token, bearerOnly, commandRoute(set)))
	mux.Handle("/inspector/api/", guard(token, bearerOnly, inspector.Handler(set)))
}

// A scheme is a way in which a request can carry the admin token.
type scheme struct {
	offered         func(*http.Request) string
	challenge, hint string
}

var (
	bearerOrPassword = scheme{offeredToken, `Basic realm="tickwire"`, "as a bearer token or as the password"}
	// Routes that change a room take no password, because a browser would add it to requests that other sites cause.
	bearerOnly = scheme{bearerToken, `Bearer realm="tickwire"`, "as a bearer token"}
)

// guard requires the admin token even from the loopback address, since a proxy makes any client look local. It
// refuses a token that has crossed a network unencrypted.
func guard(token string, by scheme, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !isConfidential(r) {
			http.Error(w, "from another computer this route needs HTTPS: give the server a certificate, or use a tunnel", http.StatusForbidden)
			return
		}
		if !isToken(token, by.offered(r)) {
			w.Header().Set("WWW-Authenticate", by.challenge)
			http.Error(w, "this route needs the admin token, "+by.hint, http.StatusUnauthorized)
			return
		}
		w.Header().Set("Cache-Control", "no-store")
		next.ServeHTTP(w, r)
	})
}

// isConfidential reports whether a request came over TLS or from this computer.
func isConfidential(r *http.Request) bool { return r.TLS != nil || IsLoopback(r.RemoteAddr) }

func isToken(token, offered string) bool {
	want, got := sha256.Sum256([]byte(token)), sha256.Sum256([]byte(offered))
	return token != "" && subtle.ConstantTimeCompare(got[:], want[:]) == 1
}

func offeredToken(r *http.Request) string {
	if _, password, isBasic := r.BasicAuth(); isBasic {
		return password
	}
	return bearerToken(r)
}

func bearerToken(r *http.Request) string {
	if kind, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(kind, "Bearer") {
		return token
	}
	return ""
}

// IsLoopback reports whether a request's remote address is on this computer.
func IsLoopback(remote string) bool {
	address, err := netip.ParseAddrPort(remote)
	return err == nil && address.Addr().Unmap().IsLoopback()
}
