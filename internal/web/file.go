package web

import (
	"bytes"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"
)

// A file is a response that is held in memory.
type file struct {
	mediaType, hash string
	data            []byte
	compressed      []encoding // the smallest first
}

// An encoding is a compressed form of a file, under its name in Content-Encoding.
type encoding struct {
	name string
	data []byte
}

func newFile(mediaType string, data []byte, compressed ...encoding) file {
	return file{mediaType, fmt.Sprintf("%016x", xxhash.Sum64(data)), data, compressed}
}

// serve sends the file in the smallest form that the browser accepts. The browser may keep it for good if
// the address has the file's hash as "?v=". Otherwise it has to revalidate its copy each time, since the parts
// of a page must all come from one version of the server.
func (f file) serve(w http.ResponseWriter, r *http.Request) {
	header, data, tag := w.Header(), f.data, f.hash
	header.Set("Content-Type", f.mediaType)
	if r.URL.Query().Get("v") == f.hash {
		header.Set("Cache-Control", "max-age=31536000, immutable")
	} else {
		header.Set("Cache-Control", "no-cache")
	}
	if len(f.compressed) > 0 {
		header.Add("Vary", "Accept-Encoding")
	}
	for _, e := range f.compressed {
		if accepts(r, e.name) {
			header.Set("Content-Encoding", e.name)
			data, tag = e.data, tag+"-"+e.name
			break
		}
	}
	header.Set("ETag", `"`+tag+`"`)
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(data))
}

func accepts(r *http.Request, encoding string) bool {
	for offer := range strings.SplitSeq(r.Header.Get("Accept-Encoding"), ",") {
		name, weight, isWeighted := strings.Cut(strings.ToLower(strings.ReplaceAll(offer, " ", "")), ";q=")
		if name == encoding {
			q, _ := strconv.ParseFloat(weight, 64)
			return !isWeighted || q > 0
		}
	}
	return false
}
