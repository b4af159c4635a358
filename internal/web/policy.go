package web

import "strings"

// The Content-Security-Policy of each kind of route.
const (
	ownFilesOnly = "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; img-src 'self' blob:; media-src 'self' blob:; " +
		"object-src 'none'; base-uri 'none'; form-action 'self'"
	// A game's page may connect to any host, since a player may be redirected to any node of a cluster.
	pagePolicy      = ownFilesOnly + "; connect-src 'self' http: https: ws: wss:"
	inspectorPolicy = ownFilesOnly + "; frame-ancestors 'none'"
	// An SVG that is opened by itself is a document, which could otherwise run script as this site.
	imagePolicy = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox"
)

func policyFor(path string) string {
	switch {
	case strings.HasPrefix(path, "/images/"):
		return imagePolicy
	case strings.HasPrefix(path, "/inspector/"):
		return inspectorPolicy
	default:
		return pagePolicy
	}
}
