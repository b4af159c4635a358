package browsertest

import (
	"context"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// Press presses and releases a key, which is named as in KeyboardEvent.code: "KeyW",
// "ArrowUp", "Space".
func (p *Page) Press(code string) {
	p.t.Helper()
	p.KeyDown(code)
	p.KeyUp(code)
}

// KeyDown holds a key down.
func (p *Page) KeyDown(code string) {
	p.t.Helper()
	p.sendKey(input.DispatchKeyEventTypeKeyDown, code)
}

// KeyUp lets a key go.
func (p *Page) KeyUp(code string) {
	p.t.Helper()
	p.sendKey(input.DispatchKeyEventTypeKeyUp, code)
}

func (p *Page) sendKey(kind input.DispatchKeyEventType, code string) {
	p.t.Helper()
	for _, key := range kb.Keys {
		if key.Code == code && !key.Shift {
			event := input.DispatchKeyEventParams{Type: kind, Code: code, Key: key.Key, Text: key.Text, WindowsVirtualKeyCode: key.Windows}
			p.Do(chromedp.Func(func(ctx context.Context, target *chromedp.Target) error {
				_, err := cdp.Call(ctx, target, input.DispatchKeyEvent, event)
				return err
			}))
			return
		}
	}
	p.t.Fatalf("no key has the code %q", code)
}

// Type waits for the element that a CSS selector names, and types into it.
func (p *Page) Type(selector, text string) {
	p.t.Helper()
	run(p, "typing into "+selector, chromedp.SendKeys(chromedp.CSS(selector), text))
}

// Click waits until the element that a CSS selector names is visible, and clicks its middle.
func (p *Page) Click(selector string) {
	p.t.Helper()
	run(p, "clicking "+selector, chromedp.Click(chromedp.CSS(selector)))
}

// ClickAt clicks a point, in CSS pixels from the top left.
func (p *Page) ClickAt(x, y float64) {
	p.t.Helper()
	run(p, "clicking", chromedp.MouseClickXY(x, y))
}
