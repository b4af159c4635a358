package web

import (
	"context"
	"errors"
	"io/fs"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"github.com/tickwire/tickwire/internal/web/wasmbuild"
)

const (
	buildTimeout = 10 * time.Minute // Go may have a toolchain and modules to download
	sendTimeout  = 5 * time.Minute  // for megabytes over a slow line
	// retryAfter is the pause after a failed build, so that visitors cannot keep the compiler
	// running.
	retryAfter = 10 * time.Second
)

func obtainClient(ctx context.Context, priority wasmbuild.Priority) (*wasmbuild.Client, error) {
	if wasmbuild.IsEmbedded() {
		return wasmbuild.Embedded()
	}
	source, err := wasmbuild.FindSource(ctx, checkScripts)
	if err != nil {
		return nil, err
	}
	return wasmbuild.Build(ctx, source, priority)
}

// checkScripts fails unless a source tree has the same JavaScript for the client and for
// modules as this server. That JavaScript calls into the wasm, so wasm from another tree may
// not work with it.
func checkScripts(source fs.FS) error {
	for _, name := range []string{"static/dist/tickwire.js", "static/dist/stock/main.js"} {
		ours, _ := static.ReadFile(name)
		if theirs, _ := fs.ReadFile(source, "internal/web/"+name); string(theirs) != string(ours) {
			return errors.New("internal/web/" + name + " differs")
		}
	}
	return nil
}

// client obtains the wasm client ahead of time or when it is first asked for, and keeps it.
type client struct {
	obtain   func(context.Context, wasmbuild.Priority) (*wasmbuild.Client, error)
	logger   *slog.Logger
	lifetime context.Context
	cancel   context.CancelFunc

	mutex  sync.Mutex
	latest *attempt
}

// An attempt is one try at obtaining the client. Its other fields are set once done is closed.
type attempt struct {
	done  chan struct{}
	files map[string]file
	err   error
	ended time.Time
}

func newClient(obtain func(context.Context, wasmbuild.Priority) (*wasmbuild.Client, error), logger *slog.Logger) *client {
	lifetime, cancel := context.WithCancel(context.Background())
	return &client{obtain: obtain, logger: logger, lifetime: lifetime, cancel: cancel}
}

func (c *client) close() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.cancel()
	if c.latest != nil {
		<-c.latest.done
	}
}

func (c *client) serve(w http.ResponseWriter, r *http.Request, name string) {
	// The server's usual write deadline is too short for this download. A writer without
	// deadlines needs no change.
	deadlines := http.NewResponseController(w)
	_ = deadlines.SetWriteDeadline(time.Time{})
	a := c.current(wasmbuild.Foreground)
	select {
	case <-a.done:
	case <-r.Context().Done():
		return
	}
	_ = deadlines.SetWriteDeadline(time.Now().Add(sendTimeout))
	if a.err != nil {
		w.Header().Set("Cache-Control", "no-store")
		http.Error(w, advice(a.err), http.StatusServiceUnavailable)
		return
	}
	a.files[name].serve(w, r)
}

// hash returns the hash of the wasm, or "" while there is no wasm.
func (c *client) hash() string {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.latest == nil || !c.latest.isDone() {
		return ""
	}
	return c.latest.files["client.wasm"].hash
}

// current returns the attempt that all requests share, and starts a new attempt if there is none yet, or if the
// last one failed at least retryAfter ago.
func (c *client) current(priority wasmbuild.Priority) *attempt {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.latest == nil || c.latest.isDueForRetry() {
		c.latest = &attempt{done: make(chan struct{})}
		go c.run(c.latest, priority)
	}
	return c.latest
}

func (a *attempt) isDueForRetry() bool {
	return a.isDone() && a.err != nil && time.Since(a.ended) >= retryAfter
}

func (a *attempt) isDone() bool {
	select {
	case <-a.done:
		return true
	default:
		return false
	}
}

func (c *client) run(a *attempt, priority wasmbuild.Priority) {
	defer close(a.done)
	ctx, cancel := context.WithTimeout(c.lifetime, buildTimeout)
	defer cancel()
	started := time.Now()
	built, err := c.obtain(ctx, priority)
	if a.err, a.ended = err, time.Now(); err != nil {
		if c.lifetime.Err() == nil {
			c.logger.Error("there is no browser client", "cause", err.Error())
		}
		return
	}
	c.logger.Info("the browser client is ready", "took", a.ended.Sub(started).Round(time.Millisecond).String())
	a.files = map[string]file{
		"client.wasm":  newFile(mediaTypes[".wasm"], built.Wasm, encoding{"br", built.Brotli}, encoding{"gzip", built.Gzipped}),
		"wasm_exec.js": newTextFile(mediaTypes[".js"], built.Support),
	}
}

// advice explains a failed build to whoever opens the page. It leaves the details to the log,
// since they contain paths.
func advice(err error) string {
	const release = `make a release build, which needs neither Go nor the source: "go run github.com/tickwire/tickwire/cmd/release".`
	switch {
	case errors.Is(err, wasmbuild.ErrNoGo):
		return "This server cannot build its browser client, because Go is not on its PATH. If you run it: install Go and restart the server, or " + release
	case errors.Is(err, wasmbuild.ErrNoSource):
		return "This server cannot build its browser client, because it cannot find Tickwire's source. " +
			"If you run it: start it in the folder that it was built in, or " + release
	case errors.Is(err, wasmbuild.ErrOtherSource):
		return "This server cannot build its browser client, because Tickwire's source has changed since the server was built. " +
			"If you run it: build the server again, or " + release
	default:
		return "This server could not build its browser client. If you run it: its log has the cause. Mend that and reload this page, or " + release
	}
}
