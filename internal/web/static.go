package web

import (
	"bytes"
	"compress/gzip"
	"embed"
	"io/fs"
	"net/http"
	"path"
	"strings"
	"sync"
)

// static holds what pages load. The scripts in static/stock, static/host and static/inspector are there only as
// the bundles in static/dist.
//
//go:embed static/dist static/example static/inspector/*.html static/inspector/*.css static/index.html static/icon.svg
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

// staticFiles has the files by the paths of their addresses. Each is compressed when it is first asked for.
var staticFiles = sync.OnceValue(func() map[string]func() file {
	files := map[string]func() file{}
	_ = fs.WalkDir(static, "static", func(name string, entry fs.DirEntry, _ error) error { // Embedded files can always be read.
		if !entry.IsDir() {
			files[addressOf(name)] = sync.OnceValue(func() file {
				data, _ := static.ReadFile(name)
				return newTextFile(mediaTypes[path.Ext(name)], data)
			})
		}
		return nil
	})
	return files
})

// addressOf returns the path at which a file of static is served.
func addressOf(name string) string {
	return strings.TrimPrefix(strings.TrimPrefix(name, "static"), "/dist")
}

// newTextFile returns a file that is sent compressed.
func newTextFile(mediaType string, data []byte) file {
	var packed bytes.Buffer
	writer, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression) // The level is valid, and a buffer never fails.
	_, _ = writer.Write(data)
	writer.Close()
	return newFile(mediaType, data, encoding{"gzip", packed.Bytes()})
}

func serveStatic(w http.ResponseWriter, r *http.Request) {
	files, address := staticFiles(), r.URL.Path
	if strings.HasSuffix(address, "/") {
		address += "index.html"
	}
	if load, found := files[address]; found {
		load().serve(w, r)
	} else if _, isFolder := files[address+"/index.html"]; isFolder {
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
