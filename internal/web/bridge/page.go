package bridge

import (
	"github.com/tickwire/tickwire/scripting/frontend"
	"github.com/tickwire/tickwire/scripting/ui"
)

// An output is the first value of a record on a Page's tape. It says what the modules have done, and which values
// follow. The numbers match static/host/output.js.
type output uint8

const (
	outputLine         output = iota // text
	outputMediaAdded                 // media id, name; Page.TakeMedia has its bytes
	outputMediaRemoved               // media id
	outputSound                      // media id, volume, pitch, and x, y and z in a list, or null
	outputFrame                      // see Page.Show
)

// Page implements [frontend.Host] for a browser page. It gets the page's input once a frame,
// and collects the modules' output on its tape, so that no script waits for the page.
type Page struct {
	frontend.Storage
	Tape
	language string
	input    PageInput
	media    map[frontend.MediaID][]byte // the media that the page has not fetched yet
	panels   []*panel
	numbered int // how many panels have been given a number
}

// PageInput is the input that the page sends before each frame.
type PageInput struct {
	frontend.Input
	Width, Height float64
	View          struct{ X, Y, Z, Size float64 }
	Gestures      []Gesture
}

// A Gesture is something that the player has done to an element.
type Gesture struct {
	Kind    string // "click", "focus", "type", "hover", "press", "resize" or "scroll"
	Panel   int
	Element ui.ID
	Value   string

	Width, Height float64 // of a resize
	Top, Limit    float64 // of a scroll
}

// NewPage returns a Page for a player whose language is a tag such as "pt-BR".
func NewPage(language string, storage frontend.Storage) *Page {
	return &Page{Storage: storage, language: language, media: map[frontend.MediaID][]byte{}}
}

// SetInput stores the page's input and passes its gestures to the panels. Call it before each
// frame. Keys wait until a frame reads them, since the modules skip frames while the player moves to another room.
func (page *Page) SetInput(input PageInput) {
	input.Keys = append(page.input.Keys, input.Keys...)
	page.input = input
	for _, gesture := range input.Gestures {
		for _, p := range page.panels {
			if p.number == gesture.Panel {
				p.apply(gesture)
			}
		}
	}
}

// Input implements [frontend.Host].
func (page *Page) Input() frontend.Input {
	input := page.input.Input
	page.input.Keys = nil
	return input
}

// ScreenSize implements [frontend.Host].
func (page *Page) ScreenSize() (width, height float64) { return page.input.Width, page.input.Height }

// View implements [frontend.Host].
func (page *Page) View() (x, y, z, size float64) {
	view := page.input.View
	return view.X, view.Y, view.Z, view.Size
}

// Language implements [frontend.Host].
func (page *Page) Language() string { return page.language }

// Print implements [frontend.Host].
func (page *Page) Print(line string) {
	page.begin(outputLine)
	page.Text(line)
}

// AddMedia implements [frontend.Host].
func (page *Page) AddMedia(id frontend.MediaID, name string, data []byte) {
	page.media[id] = data
	page.begin(outputMediaAdded)
	page.Number(float64(id))
	page.Text(name)
}

// TakeMedia returns the bytes of added media, once. They are kept off the tape because its
// buffer never shrinks.
func (page *Page) TakeMedia(id frontend.MediaID) []byte {
	data := page.media[id]
	delete(page.media, id)
	return data
}

// RemoveMedia implements [frontend.Host].
func (page *Page) RemoveMedia(id frontend.MediaID) {
	page.begin(outputMediaRemoved)
	page.Number(float64(id))
}

// Play implements [frontend.Host].
func (page *Page) Play(sound frontend.Sound) {
	page.begin(outputSound)
	page.Number(float64(sound.Media))
	page.numbers(sound.Volume, sound.Pitch)
	if sound.Placed {
		page.List(3)
		page.numbers(sound.X, sound.Y, sound.Z)
	} else {
		page.Null()
	}
}

func (page *Page) begin(kind output) { page.Number(float64(kind)) }

func (page *Page) numbers(all ...float32) {
	for _, n := range all {
		page.Number(float64(n))
	}
}
