package browsertest

import (
	"context"
	"fmt"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
)

const (
	// patience is the timeout of each step. On a busy machine, a server takes long to build its wasm client.
	patience     = 2 * time.Minute
	pollInterval = 25 * time.Millisecond
)

// Page is a browser window. Its methods end the test if they fail.
type Page struct {
	t       testing.TB
	ctx     context.Context
	console console
	// Close closes the window before the test's end.
	Close func()
}

// Open loads an address in a new window of Desktop size. Each window has a profile of its
// own, as on another computer, gets animation frames and believes that it has the focus.
// The steps run before the page loads.
func Open(t testing.TB, url string, steps ...chromedp.Action[chromedp.Void]) *Page {
	t.Helper()
	return openWindow(chromium(t), t, url, steps, chromedp.WithNewBrowserContext())
}

func openWindow(browser context.Context, t testing.TB, url string, steps []chromedp.Action[chromedp.Void], options ...chromedp.ContextOption) *Page {
	t.Helper()
	p := &Page{t: t}
	p.ctx, p.Close = chromedp.NewContext(browser, append(options, chromedp.WithListener(p.console.hear))...)
	t.Cleanup(func() { p.Close(); p.console.report(t) })
	// The window lives as long as the context of its first step, so the first step has no timeout.
	if _, err := chromedp.Call(p.ctx, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true}); err != nil {
		t.Fatalf("opening a window: %v", err)
	}
	p.Resize(Desktop)
	p.Do(steps...)
	p.Go(url)
	return p
}

// Context returns the context to pass to chromedp's own functions, such as Call.
func (p *Page) Context() context.Context { return p.ctx }

// Do runs chromedp's actions.
func (p *Page) Do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	run(p, "driving the page", chromedp.Steps(steps...))
}

// Go loads an address.
func (p *Page) Go(url string) {
	p.t.Helper()
	run(p, "loading "+url, chromedp.Navigate(url))
}

// Reload loads the page again.
func (p *Page) Reload() {
	p.t.Helper()
	run(p, "reloading", chromedp.Reload())
}

// Run runs JavaScript, and waits for it if its value is a promise.
func (p *Page) Run(script string) {
	p.t.Helper()
	Eval[chromedp.Void](p, script)
}

// Eval returns the value of a JavaScript expression, or of its promise, decoded as JSON.
func Eval[T any](p *Page, expression string) T {
	p.t.Helper()
	return run(p, expression, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
}

// Text returns what the page shows as text.
func (p *Page) Text() string {
	p.t.Helper()
	return Eval[string](p, "document.body.innerText")
}

// Wait waits until a JavaScript expression, which may use await, is truthy. An expression that throws counts as
// false. Wait gives up early once the page has had an uncaught exception.
func (p *Page) Wait(condition string) {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	isTrue := chromedp.Evaluate[bool](fmt.Sprintf("(async () => Boolean(await (%s)))()", condition), chromedp.EvalAwaitPromise)
	var lastErr error
	for ctx.Err() == nil && !p.console.hasFault() {
		holds, err := chromedp.Run(ctx, isTrue)
		if holds {
			return
		}
		if ctx.Err() == nil {
			lastErr = err
		}
		time.Sleep(pollInterval)
	}
	p.t.Fatalf("never true: %s\nits last error: %v\nthe page shows:\n%.2000s", condition, lastErr, p.Text())
}

// WaitText waits until the page shows a text.
func (p *Page) WaitText(text string) {
	p.t.Helper()
	p.Wait(fmt.Sprintf("document.body.innerText.includes(%q)", text))
}

func run[T any](p *Page, what string, action chromedp.Action[T]) T {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	result, err := chromedp.Run(ctx, action)
	if err != nil {
		p.t.Fatalf("%s: %v", what, err)
	}
	return result
}
