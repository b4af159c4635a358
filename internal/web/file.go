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
	mediaType, etag string
	data            []byte
}

func newFile(mediaType string, data []byte) file {
	return file{mediaType, fmt.Sprintf(`"%016x"`, xxhash.Sum64(data)), data}
}

// serve sends the file, and makes the browser revalidate its cached copy each time, since the
// parts of a page must all come from one version of the server.
func (f file) serve(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", f.mediaType)
	w.Header().Set("Cache-Control", "no-cache")
	w.Header().Set("ETag", f.etag)
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(f.data))
}

func acceptsGzip(r *http.Request) bool {
	for offer := range strings.SplitSeq(r.Header.Get("Accept-Encoding"), ",") {
		coding, weight, isWeighted := strings.Cut(strings.ToLower(strings.ReplaceAll(offer, " ", "")), ";q=")
		if coding == "gzip" {
			q, _ := strconv.ParseFloat(weight, 64)
			return !isWeighted || q > 0
		}
	}
	return false
}
