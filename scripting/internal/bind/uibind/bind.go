package uibind

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/bind/uibind/dom"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
	"github.com/tickwire/tickwire/scripting/ui"
)

// Hooks connects the UI to the rest of a module's runtime. Every hook must be set.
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
	// Seconds is the sum of the lengths of all frames.
	Seconds func() float64
	// IsConsoleVisible reports whether the host is showing the modules' console.
	IsConsoleVisible func() bool
	// Texture returns the picture behind a Lua value, and reports whether the value is a texture.
	Texture func(lua.LValue) (ui.Texture, bool)
}

type binding struct {
	Hooks
	tree                                *dom.Tree
	elementMeta, styleMeta, tweenerMeta *lua.LTable
	animations                          []*animation   // those that are running
	nextFrame                           *lua.LFunction // the queued call that moves them on
	postedAt                            float64        // when that call was queued
}

// Bind sets the global UI, and returns the tree that scripts build through it.
func Bind(L *lua.LState, hooks Hooks) *dom.Tree {
	b := &binding{Hooks: hooks, tree: dom.New(hooks.ReadFile)}
	b.uiClass().Bind(L, nil)
	b.elementMeta, b.styleMeta = b.elementClass().Bind(L, nil), b.styleClass().Bind(L, nil)
	b.tweenerMeta = b.tweenerClass().Bind(L, nil)
	for _, class := range enumClasses() {
		class.Bind(L, nil)
	}
	vm.Keep(L, &lua.LUserData{Value: b, Metatable: lua.LNil})
	return b.tree
}

// Classes describes UI and its objects, for editors and the reference. Only [Bind] makes them
// usable.
func Classes() []api.Class {
	var b binding
	return append([]api.Class{b.uiClass(), b.elementClass(), b.styleClass(), b.tweenerClass(), animationOptions}, enumClasses()...)
}

// A handle holds the Lua objects of an element. Each element has one handle, so it is always the
// same Lua value.
type handle struct {
	*dom.Element
	object, style     *lua.LUserData
	texture, image    lua.LValue // as the script assigned them
	onClick, onSubmit []*lua.LFunction
	onPointer         [dom.PointerEvents]*lua.LFunction
}

// Holds implements [vm.Holder]: handlers live as long as their elements.
func (b *binding) Holds() (bytes int, held []lua.LValue) {
	for e := range b.tree.All() {
		if h, ok := e.Binding.(*handle); ok {
			held = append(held, h.texture, h.image)
			for _, fn := range slices.Concat(h.onClick, h.onSubmit, h.onPointer[:]) {
				if fn != nil {
					held = append(held, fn)
				}
			}
		}
	}
	for _, a := range b.animations {
		held = append(held, a.onUpdate, a.onComplete)
	}
	return 0, held
}

const handleBytes = 256

// result ends a binding: it pushes the Lua object of e, or nil if e is nil. If err is not nil, it raises err instead.
func (b *binding) result(L *lua.LState, e *dom.Element, err error) int {
	if e == nil || err != nil {
		b.finish(L, err)
		return api.Result(L, lua.LNil)
	}
	h, known := e.Binding.(*handle)
	if !known {
		h = &handle{Element: e, texture: lua.LNil, image: lua.LNil}
		h.object, h.style = api.NewObject(b.elementMeta, h), api.NewObject(b.styleMeta, h)
		e.Binding = h
		vm.Allocate(L, handleBytes)
	}
	return b.answer(L, h.object)
}

// answer ends a binding: it charges for the tree's work, and pushes value.
func (b *binding) answer(L *lua.LState, value lua.LValue) int {
	b.finish(L, nil)
	return api.Result(L, value)
}

// finish charges the script's budget for the work that the tree has done, and raises err unless it is nil.
func (b *binding) finish(L *lua.LState, err error) int {
	vm.Charge(L, b.tree.TakeWork())
	return api.Check(L, err)
}

// argument returns the element at index n of the stack, deleted or not.
func argument(L *lua.LState, n int) *handle {
	h := api.Held[handle](L.Get(n))
	if h == nil || h.object != L.Get(n) {
		api.Raisef(L, "argument %d must be a VisualElement, got %s", n-1, api.TypeName(L.Get(n)))
	}
	return h
}

func (h *handle) alive(L *lua.LState) *handle {
	switch {
	case h.Deleted() && h.Name() != "":
		api.Raisef(L, "the element %q has been deleted", h.Name())
	case h.Deleted():
		api.Raisef(L, "the element has been deleted")
	}
	return h
}

// self returns the element on which a member of VisualElement or Style is being called. It raises an error if
// the element has been deleted.
func self(L *lua.LState) *handle { return api.Self[handle](L).alive(L) }

// texture converts a Lua value that a script assigns to the named member. The value must be a texture or nil.
func (b *binding) texture(L *lua.LState, member string, value lua.LValue) ui.Texture {
	if value == lua.LNil {
		return ui.Texture{}
	}
	texture, ok := b.Texture(value)
	if !ok {
		api.Raisef(L, "%s must be a texture or nil, got %s", member, api.TypeName(value))
	}
	return texture
}
