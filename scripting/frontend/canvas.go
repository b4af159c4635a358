package frontend

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/ui"
)

// What one module may draw in one frame, and keep.
const (
	maxDraws      = 4096
	maxDrawnBytes = 256 << 10
	maxWindows    = 64

	titleHeight = 24
)

var windowColor = ui.Color{R: 0.1, G: 0.1, B: 0.1, A: 0.85}

// A canvas gathers a module's draws. While the module is suspended its last whole
// frame stays on show, so that a slow module does not flicker.
type canvas struct {
	screen       surface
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
	added      bool // in this frame
}

func (in *instance) surface(L *lua.LState) *surface {
	if window := api.Self[surface](L); window != nil {
		return window
	}
	return &in.canvas.screen
}

// area is where a surface's draws show.
func (in *instance) area(s *surface) Rect {
	if s == &in.canvas.screen {
		return in.runner.screen
	}
	return Rect{s.rect.X, s.rect.Y + titleHeight, max(s.rect.Width, 0), max(s.rect.Height-titleHeight, 0)}
}

func (in *instance) draw(L *lua.LState, d Draw) int {
	c, s := &in.canvas, in.surface(L)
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

func (in *instance) addWindow(L *lua.LState) int {
	c, id, title, rect := &in.canvas, lua.LString(textAt(L, 2)), textAt(L, 3), rectAt(L, 4)
	i := slices.IndexFunc(c.windows, func(w *surface) bool { return w.id == id })
	if i < 0 {
		if i = len(c.windows); i == maxWindows {
			api.Raisef(L, "a module may have %d ImGui windows; use an id again", maxWindows)
		}
		window := &surface{id: id}
		window.object = in.object("ImGuiWindow", window)
		c.windows = append(c.windows, window)
	}
	window := c.windows[i]
	window.title, window.rect, window.added = title, rect, true
	return api.Result(L, window.object)
}

// finishDrawing puts what has been drawn on show, windows in front.
func (in *instance) finishDrawing() {
	c := &in.canvas
	c.finished, c.count, c.bytes = c.finished[:0], 0, 0
	in.flush(&c.screen)
	for _, w := range c.windows {
		if w.added || len(w.draws) > 0 {
			c.finished = append(c.finished, Draw{
				Kind: DrawWindow, Rect: w.rect, Clip: in.runner.screen, Color: windowColor, Size: titleHeight, Text: w.title,
			})
		}
		in.flush(w)
	}
}

func (in *instance) flush(s *surface) {
	area := in.area(s)
	for _, d := range s.draws {
		d.Rect.X, d.Rect.Y, d.Clip = d.Rect.X+area.X, d.Rect.Y+area.Y, area
		in.canvas.finished = append(in.canvas.finished, d)
	}
	clear(s.draws)
	s.draws, s.debugLines, s.added = s.draws[:0], 0, false
}
