package browsertest

import (
	"bytes"
	"errors"
	"image"
	"image/png"
	"os"
	"path/filepath"

	"github.com/chromedp/chromedp"
)

// Size is a screen, in CSS pixels.
type Size struct {
	Width, Height int64
	IsPhone       bool // with touch, and two device pixels for each CSS pixel
}

// The sizes at which the pages are tested.
var (
	Desktop = Size{Width: 1280, Height: 720}
	Phone   = Size{Width: 390, Height: 844, IsPhone: true}
	// Sideways is a phone on its side, less the browser's bars.
	Sideways = Size{Width: 844, Height: 340, IsPhone: true}
)

// Emulate gives a window this size. Pass it to Open for a page that loads at that size.
func (s Size) Emulate() chromedp.Action[chromedp.Void] {
	if s.IsPhone {
		return chromedp.EmulateViewport(s.Width, s.Height, chromedp.EmulateScale(2), chromedp.EmulatePortrait, chromedp.EmulateMobile, chromedp.EmulateTouch)
	}
	return chromedp.EmulateViewport(s.Width, s.Height)
}

// Resize changes the window's size.
func (p *Page) Resize(size Size) {
	p.t.Helper()
	run(p, "resizing", size.Emulate())
}

// Screenshot returns what the window shows after its next frame. If $TICKWIRE_SCREENSHOTS
// names a folder, it is also saved there as NAME.png.
func (p *Page) Screenshot(name string) image.Image {
	p.t.Helper()
	p.Run("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
	data := run(p, "taking a screenshot", chromedp.CaptureScreenshot())
	picture, err := png.Decode(bytes.NewReader(data))
	if dir := os.Getenv("TICKWIRE_SCREENSHOTS"); dir != "" {
		err = errors.Join(err, os.MkdirAll(dir, 0o755), os.WriteFile(filepath.Join(dir, name+".png"), data, 0o644))
	}
	if err != nil {
		p.t.Fatal(err)
	}
	return picture
}
