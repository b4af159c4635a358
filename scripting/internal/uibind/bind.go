package uibind

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/api"
	"github.com/tickwire/tickwire/scripting/ui"
)

// Hooks is what UI needs from the rest of a client half. All must be set.
type Hooks struct {
	// ReadFile reads a file of the module. The path is valid for io/fs, and the
	// error for a missing file wraps fs.ErrNotExist.
	ReadFile func(path string) ([]byte, error)
	// Post queues a call of a handler.
	Post func(fn *lua.LFunction, args ...lua.LValue)
	// Mouse returns the pointer's place, in pixels from the top left.
	Mouse func() (x, y float64)
	// ScreenSize is in pixels.
	ScreenSize func() (width, height float64)
	// Texture reports which picture a Lua value is, if it is one.
	Texture func(lua.LValue) (ui.Texture, bool)
}

// Bind sets the global UI, and returns the tree that scripts build through it.
func Bind(L *lua.LState, hooks Hooks) ui.Tree {
	Classes()[0].Bind(L, nil)
	return nil
}

// Classes describes UI and its objects, for definitions and the reference.
func Classes() []api.Class {
	return []api.Class{{Name: "UI", Doc: "A retained interface, from UXML and USS.", Global: true, Side: api.Client}}
}
