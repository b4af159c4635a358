package web

import (
	"encoding/json"
	"fmt"
	"net/http"
	"sync"
)

// ConnectInfo tells a page how to dial.
type ConnectInfo struct {
	WebTransport bool `json:"webTransport"`
	// CertificateHashes is empty if the browser can verify the certificate by itself.
	CertificateHashes [][]byte `json:"certificateHashes"`
}

// connectRoutes serves the ConnectInfo by itself, and also at the head of the ES module, which saves that module's
// first dial a round trip.
type connectRoutes struct {
	current func() (ConnectInfo, error)

	mutex  sync.Mutex
	head   string // the first line of module
	module file
}

// encode returns the info as JSON. After a failure it answers the request, and returns nil.
func (c *connectRoutes) encode(w http.ResponseWriter) []byte {
	info, err := c.current()
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return nil
	}
	text, _ := json.Marshal(info) // Its fields can always be encoded.
	return text
}

func (c *connectRoutes) serveInfo(w http.ResponseWriter, _ *http.Request) {
	w.Header().Set("Cache-Control", "no-store")
	if info := c.encode(w); info != nil {
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(append(info, '\n')) // Only the connection can fail.
	}
}

func (c *connectRoutes) serveModule(w http.ResponseWriter, r *http.Request) {
	if info := c.encode(w); info != nil {
		c.moduleWith(fmt.Sprintf("import.meta.connectInfo = %s;\n", info)).serve(w, r)
	}
}

func (c *connectRoutes) moduleWith(head string) file {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if head != c.head {
		bundle, _ := static.ReadFile("static/dist/tickwire.js") // Embedded files can always be read.
		c.head, c.module = head, newTextFile(mediaTypes[".js"], append([]byte(head), bundle...))
	}
	return c.module
}
