package bridge

import (
	"github.com/tickwire/tickwire/scripting/frontend"
	"github.com/tickwire/tickwire/scripting/ui"
)

// An output is the first value of something that modules have done, and says which
// follow. The numbers are those of static/host/output.js.
type output uint8

const (
	outputLine         output = iota // text
	outputMediaAdded                 // media id, name; Host.TakeMedia has its bytes
	outputMediaRemoved               // media id
	outputSound                      // media id, volume, pitch, and x, y and z in a list, or null
	outputFrame                      // see Host.Show
)

// Host is a page as a [frontend.Host]. It hears the page once a frame, and gathers
// what modules do on its tape, so that no script waits for the page.
type Host struct {
	frontend.Storage
	Tape
	language string
	input    PageInput
	media    map[frontend.MediaID][]byte // that the page has yet to take
	panels   []*panel
	numbered int // panels so far
}

// PageInput is what the page tells before each frame.
type PageInput struct {
	frontend.Input
	Width, Height float64
	View          struct{ X, Y, Z, Size float64 }
	Gestures      []Gesture
}

// A Gesture is something that the player has done to an element.
type Gesture struct {
	Kind    string // "click", "focus" or "type"
	Panel   int
	Element ui.ID
	Value   string
}

// NewHost returns a host for a player whose language is a tag such as "pt-BR".
func NewHost(language string, storage frontend.Storage) *Host {
	return &Host{Storage: storage, language: language, media: map[frontend.MediaID][]byte{}}
}

// Hear comes before each frame.
func (h *Host) Hear(input PageInput) {
	h.input = input
	for _, gesture := range input.Gestures {
		for _, p := range h.panels {
			if p.number == gesture.Panel {
				p.hear(gesture)
			}
		}
	}
}

// Input implements [frontend.Host].
func (h *Host) Input() frontend.Input { return h.input.Input }

// ScreenSize implements [frontend.Host].
func (h *Host) ScreenSize() (width, height float64) { return h.input.Width, h.input.Height }

// View implements [frontend.Host].
func (h *Host) View() (x, y, z, size float64) {
	view := h.input.View
	return view.X, view.Y, view.Z, view.Size
}

// Language implements [frontend.Host].
func (h *Host) Language() string { return h.language }

// Print implements [frontend.Host].
func (h *Host) Print(line string) {
	h.begin(outputLine)
	h.Text(line)
}

// AddMedia implements [frontend.Host].
func (h *Host) AddMedia(id frontend.MediaID, name string, data []byte) {
	h.media[id] = data
	h.begin(outputMediaAdded)
	h.Number(float64(id))
	h.Text(name)
}

// TakeMedia returns the bytes of added media, once. They would swell the tape for good.
func (h *Host) TakeMedia(id frontend.MediaID) []byte {
	data := h.media[id]
	delete(h.media, id)
	return data
}

// RemoveMedia implements [frontend.Host].
func (h *Host) RemoveMedia(id frontend.MediaID) {
	h.begin(outputMediaRemoved)
	h.Number(float64(id))
}

// Play implements [frontend.Host].
func (h *Host) Play(sound frontend.Sound) {
	h.begin(outputSound)
	h.Number(float64(sound.Media))
	h.numbers(sound.Volume, sound.Pitch)
	if sound.Placed {
		h.List(3)
		h.numbers(sound.X, sound.Y, sound.Z)
	} else {
		h.Null()
	}
}

func (h *Host) begin(kind output) { h.Number(float64(kind)) }

func (h *Host) numbers(all ...float32) {
	for _, n := range all {
		h.Number(float64(n))
	}
}
