package frontend

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/ui"
)

// These limit what one module may draw in a frame, and how many windows it may keep.
const (
	maxDraws      = 4096
	maxDrawnBytes = 256 << 10
	maxWindows    = 64

	titleHeight = 24
)

var windowColor = ui.Color{R: 0.1, G: 0.1, B: 0.1, A: 0.85}

// A canvas collects a module's draws. While the module is suspended, its last complete frame stays
// on the screen, so that a slow module does not flicker.
type canvas struct {
	*environment
	root         surface // the screen
	windows      []*surface
	count, bytes int
	finished     []Draw
}

// A surface is the screen or a window.
type surface struct {
	draws      []Draw
	debugLines int

	id, object lua.LValue
	title      string
	rect       Rect
	added      bool // the script has added the window in this frame
	unwanted   bool // the script does not want the window shown during a match
}

func (c *canvas) surface(L *lua.LState) *surface {
	if window := api.Self[surface](L); window != nil {
		return window
	}
	return &c.root
}

// area returns the rectangle of the screen in which a surface's draws appear.
func (c *canvas) area(s *surface) Rect {
	if s == &c.root {
		return c.screen
	}
	return Rect{s.rect.X, s.rect.Y + titleHeight, max(s.rect.Width, 0), max(s.rect.Height-titleHeight, 0)}
}

// rectOrAll returns argument n, or without that argument the whole of the surface.
func (c *canvas) rectOrAll(L *lua.LState, n int) Rect {
	if L.Get(n) != lua.LNil {
		return rectAt(L, n)
	}
	area := c.area(c.surface(L))
	return Rect{Width: area.Width, Height: area.Height}
}

func (c *canvas) draw(L *lua.LState, d Draw) int {
	s := c.surface(L)
	switch {
	case c.count == maxDraws:
		api.Raisef(L, "a module may draw %d things in a frame", maxDraws)
	case c.bytes+len(d.Text) > maxDrawnBytes:
		api.Raisef(L, "a module may draw %d bytes of text in a frame", maxDrawnBytes)
	}
	c.count, c.bytes = c.count+1, c.bytes+len(d.Text)
	s.draws = append(s.draws, d)
	return 0
}

func (c *canvas) addWindow(L *lua.LState) int {
	id, title, rect := lua.LString(textAt(L, 2)), textAt(L, 3), rectAt(L, 4)
	i := slices.IndexFunc(c.windows, func(w *surface) bool { return w.id == id })
	if i < 0 {
		if i = len(c.windows); i == maxWindows {
			api.Raisef(L, "a module may have %d ImGui windows; use an id again", maxWindows)
		}
		window := &surface{id: id}
		window.object = c.object("ImGuiWindow", window)
		c.windows = append(c.windows, window)
	}
	window := c.windows[i]
	window.title, window.rect, window.added = title, rect, true
	return api.Result(L, window.object)
}

// finish ends the module's frame, and puts its draws into c.finished from back to front. Windows come in front.
func (c *canvas) finish() {
	c.finished, c.count, c.bytes = c.finished[:0], 0, 0
	c.flush(&c.root)
	for _, w := range c.windows {
		if w.unwanted {
			w.draws, w.added = nil, false
		}
		if w.added || len(w.draws) > 0 {
			c.finished = append(c.finished, Draw{
				Kind: DrawWindow, Rect: w.rect, Clip: c.screen, Color: windowColor, Size: titleHeight, Text: w.title,
			})
		}
		c.flush(w)
	}
}

func (c *canvas) flush(s *surface) {
	area := c.area(s)
	for _, d := range s.draws {
		d.Rect.X, d.Rect.Y, d.Clip = d.Rect.X+area.X, d.Rect.Y+area.Y, area
		c.finished = append(c.finished, d)
	}
	clear(s.draws)
	s.draws, s.debugLines, s.added = s.draws[:0], 0, false
}
