package bridge

import (
	"math"

	"github.com/tickwire/tickwire/scripting/frontend"
)

// Show implements [frontend.Host]. It writes the plane, and a list each of cameras,
// actions, draws and panels. Their items are lists too, which static/host/output.js reads.
func (page *Page) Show(frame frontend.Frame) {
	page.followPanels(frame.Panels) // This comes before the frame's record, since it may write records that add media.
	page.begin(outputFrame)
	page.Text(frame.Plane)
	writeList(page, frame.Cameras, (*Page).camera)
	writeList(page, frame.Actions, (*Page).action)
	writeList(page, frame.Draws, (*Page).draw)
	writeList(page, page.panels, (*Page).panel)
}

func writeList[T any](page *Page, items []T, write func(*Page, T)) {
	page.List(len(items))
	for _, item := range items {
		write(page, item)
	}
}

func (page *Page) camera(c frontend.Camera) {
	numbers := [...]float64{c.X, c.Y, c.Z, c.Size, float64(c.Width), float64(c.Height), float64(c.Output)}
	page.List(len(numbers) + 1)
	for _, n := range numbers {
		page.Number(n)
	}
	page.Bool(c.Active)
}

func (page *Page) action(a frontend.Action) {
	writeList(page, []string{a.Module, a.Name, a.Path}, (*Page).Text)
}

func (page *Page) draw(d frontend.Draw) {
	page.List(8)
	page.Number(float64(d.Kind))
	page.rect(d.Rect)
	page.rect(d.Clip)
	page.Number(float64(packColor(d.Color.R, d.Color.G, d.Color.B, d.Color.A)))
	page.Number(float64(d.Size))
	page.Number(float64(d.Anchor))
	page.Number(float64(d.Texture))
	page.Text(d.Text)
}

func (page *Page) rect(r frontend.Rect) {
	page.List(4)
	page.numbers(r.X, r.Y, r.Width, r.Height)
}

// packColor returns 0xRRGGBBAA.
func packColor(r, g, b, a float64) (packed uint32) {
	for _, channel := range [...]float64{r, g, b, a} {
		packed = packed<<8 | uint32(math.Round(255*min(max(channel, 0), 1)))
	}
	return packed
}
