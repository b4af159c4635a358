package browsertest

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"sync"
	"testing"

	"github.com/chromedp/chromedp"
)

// shared is the Chromium of a test program. It starts when a test first needs it.
var shared struct {
	once sync.Once
	ctx  context.Context
	stop func()
	err  error
}

// Main runs a package's tests and then closes Chromium. Call it from TestMain.
func Main(m *testing.M) {
	m.Run()
	if shared.stop != nil {
		shared.stop()
	}
}

func chromium(t testing.TB) context.Context {
	t.Helper()
	path := findChromium(t)
	shared.once.Do(func() { shared.ctx, shared.stop, shared.err = startChromium(path) })
	if shared.err != nil {
		t.Fatalf("starting %s: %v", path, shared.err)
	}
	return shared.ctx
}

// Browser is a Chromium that belongs to one test. Its windows share a profile, which outlasts it.
type Browser struct {
	t   testing.TB
	ctx context.Context
}

// Launch starts a browser that keeps its profile in a folder.
func Launch(t testing.TB, profile string) *Browser {
	t.Helper()
	ctx, stop, err := startChromium(findChromium(t), chromedp.UserDataDir(profile))
	t.Cleanup(stop)
	if err != nil {
		t.Fatalf("starting Chromium: %v", err)
	}
	return &Browser{t, ctx}
}

// Open is like the function Open, for a window of this browser.
func (b *Browser) Open(url string, steps ...chromedp.Action[chromedp.Void]) *Page {
	b.t.Helper()
	return openWindow(b.ctx, b.t, url, steps)
}

// Quit ends the browser as its user would, so that it writes its profile first.
func (b *Browser) Quit() {
	b.t.Helper()
	if err := chromedp.Cancel(b.ctx); err != nil {
		b.t.Fatalf("quitting Chromium: %v", err)
	}
}

// findChromium returns the program's path, or skips the test.
func findChromium(t testing.TB) string {
	t.Helper()
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	t.Skip("Chromium is not on the PATH: install it, as .ci/run does, to test the pages")
	return ""
}

func startChromium(path string, extra ...chromedp.ExecAllocatorOption) (ctx context.Context, stop func(), err error) {
	options := append(slices.Clone(chromedp.DefaultExecAllocatorOptions[:]),
		chromedp.ExecPath(path),
		chromedp.Flag("no-sandbox", os.Getuid() == 0), // As root, Chromium starts only without its sandbox.
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1"),
		chromedp.Flag("no-proxy-server", true),
	)
	allocator, stopAllocator := chromedp.NewExecAllocator(context.Background(), append(options, extra...)...)
	ctx, stopBrowser := chromedp.NewContext(allocator)
	return ctx, func() { stopBrowser(); stopAllocator() }, chromedp.Do(ctx)
}
