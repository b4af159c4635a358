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

	"github.com/tickwire/tickwire/internal/server/rooms"
)

// Config says what the routes show.
type Config struct {
	Token     string
	Health    func() error // nil while the server is well
	Rooms     func() []rooms.Info
	Metrics   http.Handler
	Inspector http.Handler // answers under /inspector/api/
	Others    http.Handler // gets the requests for all other paths
}

// Handler returns the routes.
func Handler(config Config) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) {
		if err := config.Health(); err != nil {
			http.Error(w, err.Error(), http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "ok")
	})
	mux.HandleFunc("GET /rooms", func(w http.ResponseWriter, r *http.Request) {
		list := config.Rooms()
		if !isConfidential(r) || !isToken(config.Token, offeredToken(r)) {
			list = slices.DeleteFunc(list, func(room rooms.Info) bool { return !room.Listed })
		}
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(list) // only the connection can fail
	})
	mux.Handle("GET /metrics", guard(config.Token, bearerOrPassword, config.Metrics))
	mux.Handle("GET /debug/pprof/{name...}", guard(config.Token, bearerOrPassword, http.HandlerFunc(serveProfile)))
	mux.Handle("/inspector/api/", guard(config.Token, bearerOnly, config.Inspector))
	mux.Handle("/", config.Others)
	return mux
}

// A scheme is a way to offer the token.
type scheme struct {
	offered         func(*http.Request) string
	challenge, hint string
}

var (
	bearerOrPassword = scheme{offeredToken, `Basic realm="tickwire"`, "as a bearer token or as the password"}
	// A browser prompts for a password, and then adds it to other sites' requests too.
	bearerOnly = scheme{bearerToken, `Bearer realm="tickwire"`, "as a bearer token"}
)

// guard asks for the token from every address, since a proxy makes any client look
// local. It takes none that has crossed a network in the clear.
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

// isConfidential reports whether a request has not crossed a network in the clear.
func isConfidential(r *http.Request) bool { return r.TLS != nil || isLoopback(r.RemoteAddr) }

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

func isLoopback(remote string) bool {
	address, err := netip.ParseAddrPort(remote)
	return err == nil && address.Addr().Unmap().IsLoopback()
}
