package origins

import "net/http"

// Public guards routes that players' pages use. A page whose origin is allowed gets the CORS header that lets it
// read the response.
func (p *Policy) Public(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Add("Vary", "Origin")
		if err := p.CheckPublic(r); err != nil {
			http.Error(w, err.Error(), http.StatusForbidden)
			return
		}
		if origin := r.Header.Get("Origin"); origin != "" {
			w.Header().Set("Access-Control-Allow-Origin", origin)
		}
		next.ServeHTTP(w, r)
	})
}

// Private guards routes that no other site's page may use, even if the operator has listed that site's origin.
func (p *Policy) Private(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if err := p.checkPrivate(r); err != nil {
			http.Error(w, err.Error(), http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}
