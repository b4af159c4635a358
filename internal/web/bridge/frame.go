package bridge

import (
	"math"

	"github.com/tickwire/tickwire/scripting/frontend"
)

// Show implements [frontend.Host]. It writes the plane, and a list each of cameras,
// actions, draws and panels. Their items are lists too, which static/host/output.js reads.
func (h *Host) Show(frame frontend.Frame) {
	h.followPanels(frame.Panels) // first, since it may add media
	h.begin(outputFrame)
	h.Text(frame.Plane)
	writeList(h, frame.Cameras, (*Host).camera)
	writeList(h, frame.Actions, (*Host).action)
	writeList(h, frame.Draws, (*Host).draw)
	writeList(h, h.panels, (*Host).panel)
}

func writeList[T any](h *Host, items []T, write func(*Host, T)) {
	h.List(len(items))
	for _, item := range items {
		write(h, item)
	}
}

func (h *Host) camera(c frontend.Camera) {
	numbers := [...]float64{c.X, c.Y, c.Z, c.Size, float64(c.Width), float64(c.Height), float64(c.Output)}
	h.List(len(numbers) + 1)
	for _, n := range numbers {
		h.Number(n)
	}
	h.Bool(c.Active)
}

func (h *Host) action(a frontend.Action) {
	writeList(h, []string{a.Module, a.Name, a.Path}, (*Host).Text)
}

func (h *Host) draw(d frontend.Draw) {
	h.List(8)
	h.Number(float64(d.Kind))
	h.rect(d.Rect)
	h.rect(d.Clip)
	h.Number(float64(packColor(d.Color.R, d.Color.G, d.Color.B, d.Color.A)))
	h.Number(float64(d.Size))
	h.Number(float64(d.Anchor))
	h.Number(float64(d.Texture))
	h.Text(d.Text)
}

func (h *Host) rect(r frontend.Rect) {
	h.List(4)
	h.numbers(r.X, r.Y, r.Width, r.Height)
}

// packColor returns 0xRRGGBBAA.
func packColor(r, g, b, a float64) (packed uint32) {
	for _, channel := range [...]float64{r, g, b, a} {
		packed = packed<<8 | uint32(math.Round(255*min(max(channel, 0), 1)))
	}
	return packed
}
