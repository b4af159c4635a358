package admin

// serveProfile serves Go's profiles. net/http/pprof would do the same, but importing that package puts
// unguarded routes on http.DefaultServeMux in every program that uses Tickwire.

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"runtime"
	"runtime/pprof"
	"runtime/trace"
	"strconv"
	"time"

	"github.com/tickwire/tickwire/internal/parallel/wait"
)

const maxProfileSeconds = 600

func serveProfile(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	switch name := r.PathValue("name"); name {
	case "":
		fmt.Fprintln(w, "profile\ntrace")
		for _, profile := range pprof.Profiles() {
			fmt.Fprintln(w, profile.Name())
		}
	case "profile":
		record(w, r, pprof.StartCPUProfile, pprof.StopCPUProfile)
	case "trace":
		record(w, r, trace.Start, trace.Stop)
	default:
		serveSnapshot(w, r, pprof.Lookup(name))
	}
}

func serveSnapshot(w http.ResponseWriter, r *http.Request, profile *pprof.Profile) {
	if profile == nil {
		http.Error(w, "there is no such profile; /debug/pprof/ lists them", http.StatusNotFound)
		return
	}
	if r.FormValue("gc") != "" {
		runtime.GC()
	}
	debug, _ := strconv.Atoi(r.FormValue("debug"))
	if debug == 0 {
		w.Header().Set("Content-Type", "application/octet-stream")
	}
	_ = profile.WriteTo(w, debug) // It fails only if the client has gone.
}

func record(w http.ResponseWriter, r *http.Request, start func(io.Writer) error, stop func()) {
	seconds, err := strconv.Atoi(cmp.Or(r.FormValue("seconds"), "30"))
	if err != nil || seconds < 1 || seconds > maxProfileSeconds {
		http.Error(w, fmt.Sprintf("seconds must be a whole number from 1 to %d", maxProfileSeconds), http.StatusBadRequest)
		return
	}
	span := time.Duration(seconds) * time.Second
	// A profile may take longer than the server's write timeout. A writer that cannot move its deadline has no
	// deadline, so the error does not matter.
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(span + time.Minute))
	w.Header().Set("Content-Type", "application/octet-stream")
	if err := start(w); err != nil {
		http.Error(w, err.Error(), http.StatusConflict)
		return
	}
	defer stop()
	wait.Sleep(r.Context(), span)
}
