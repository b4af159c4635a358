package browsertest_test

import (
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"testing"
	"time"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/integration/browsertest"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
)

var slowLine = browsertest.Line{BitsPerSecond: 10_000_000, RoundTrip: 150 * time.Millisecond}

// stockMoments notes when the stock page has drawn the world, and when the game's module takes its keys.
const stockMoments = `window.moments = new Promise(done => addEventListener("DOMContentLoaded", async () => {
	const { stage } = await import("/stock/main.js")
	const when = holds => new Promise(function look(found) {
		holds() ? found(performance.now()) : requestAnimationFrame(() => look(found))
	})
	const drawn = await when(() => stage.painted > 0 && document.querySelector("#notice").hidden)
	done({ drawn, playable: await when(() => document.querySelector("#controls kbd")) })
}))`

// moduleMoments notes how long a page of another origin waits from its import until a tick after the join.
const moduleMoments = `(async start => {
	const { connect } = await import("%stickwire.js")
	const client = await connect()
	await new Promise(done => client.onTick(done))
	return { "first-tick": performance.now() - start }
})(performance.now())`

// BenchmarkLoad times first visits over a slow line, each in a new profile, and reports the medians in milliseconds.
// The server has built its client beforehand.
func BenchmarkLoad(b *testing.B) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "<!doctype html>") }))
	defer site.Close()
	for _, name := range []string{"snake", "arena"} {
		server := browsertest.Serve(b, testgame.LoadDir(b, "../../examples/"+name), tickwire.ServerConfig{
			Origins: []string{site.URL}, PrebuildClient: true, Logger: slog.New(slog.DiscardHandler),
		})
		testkit.Must(http.Head(server.PageURL() + "client.wasm")).Body.Close()
		address := "http://" + slowLine.Proxy(b, testkit.Must(url.Parse(server.PageURL())).Host) + "/"

		b.Run(name+"/module", func(b *testing.B) {
			reportMedians(b, site.URL, func(p *browsertest.Page) map[string]float64 {
				return browsertest.Eval[map[string]float64](p, fmt.Sprintf(moduleMoments, address))
			})
		})
		b.Run(name+"/stock", func(b *testing.B) {
			reportMedians(b, site.URL, func(p *browsertest.Page) map[string]float64 {
				testkit.Must(chromedp.Call(p.Context(), page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: stockMoments}))
				p.Go(address)
				moments := browsertest.Eval[map[string]float64](p, "moments")
				p.Go(address + "?again")
				moments["playable-again"] = browsertest.Eval[map[string]float64](p, "moments")["playable"]
				return moments
			})
		})
	}
}

func reportMedians(b *testing.B, firstPage string, visit func(*browsertest.Page) map[string]float64) {
	samples := map[string][]float64{}
	for b.Loop() {
		p := browsertest.Open(b, firstPage)
		for name, milliseconds := range visit(p) {
			samples[name] = append(samples[name], milliseconds)
		}
		p.Close()
	}
	for name, values := range samples {
		slices.Sort(values)
		b.ReportMetric(values[len(values)/2], name+"-ms")
	}
	b.ReportMetric(0, "ns/op")
}

// The line is never quicker than it claims. A busy machine may make it slower.
func TestALineTakesItsTime(t *testing.T) {
	t.Parallel()
	const size = 100_000
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(make([]byte, size)) }))
	defer server.Close()
	for line, least := range map[browsertest.Line]time.Duration{
		{BitsPerSecond: 8_000_000, RoundTrip: time.Millisecond}:          100 * time.Millisecond,
		{BitsPerSecond: 1_000_000_000, RoundTrip: 25 * time.Millisecond}: 100 * time.Millisecond, // a handshake, and windows of 10, 20 and 40 segments
	} {
		start := time.Now()
		response := testkit.Must(http.Get("http://" + line.Proxy(t, server.Listener.Addr().String())))
		got := testkit.Must(io.Copy(io.Discard, response.Body))
		response.Body.Close()
		if took := time.Since(start); got != size || took < least {
			t.Errorf("%+v: %d bytes took %v", line, got, took)
		}
	}
}
