package web

import (
	"embed"
	"net/http"
	"path"
	"strings"
)

// static holds what pages load. The sources in static/stock and static/host are there only as the bundles in
// static/dist.
//
//go:embed static/dist static/example static/inspector static/index.html static/icon.svg
var static embed.FS

// mediaTypes replaces package mime, which asks the operating system. Windows may report a
// script as text/plain, and a browser then refuses to run it.
var mediaTypes = map[string]string{
	".css":  "text/css; charset=utf-8",
	".html": "text/html; charset=utf-8",
	".js":   "text/javascript; charset=utf-8",
	".json": "application/json",
	".png":  "image/png",
	".svg":  "image/svg+xml",
	".ts":   "text/plain; charset=utf-8",
	".txt":  "text/plain; charset=utf-8",
	".wasm": "application/wasm",
}

func serveStatic(w http.ResponseWriter, r *http.Request) {
	name := "static" + r.URL.Path
	if strings.HasSuffix(name, "/") {
		name += "index.html"
	}
	if data, err := static.ReadFile("static/dist" + r.URL.Path); err == nil {
		newFile(mediaTypes[path.Ext(name)], data).serve(w, r)
	} else if data, err := static.ReadFile(name); err == nil {
		newFile(mediaTypes[path.Ext(name)], data).serve(w, r)
	} else if _, err := static.Open(name + "/index.html"); err == nil {
		addSlash(w, r)
	} else {
		http.NotFound(w, r)
	}
}

// addSlash redirects to the same path with a trailing slash. The redirect is relative, so that it also works behind
// a proxy that adds a prefix to paths.
func addSlash(w http.ResponseWriter, r *http.Request) {
	location := path.Base(r.URL.Path) + "/"
	if r.URL.RawQuery != "" {
		location += "?" + r.URL.RawQuery
	}
	w.Header().Set("Location", location)
	w.WriteHeader(http.StatusFound)
}
