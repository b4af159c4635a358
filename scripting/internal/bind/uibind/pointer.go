package uibind

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/bind/uibind/dom"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
	"github.com/tickwire/tickwire/scripting/ui"
)

// These are the numbers of the picking modes.
const (
	pickPosition = 0
	pickIgnore   = 1
)

var cursors = map[string]ui.Keyword{
	"arrow": "default", "hand": "pointer", "text": "text", "move": "move",
	"resize-horizontal": "ew-resize", "resize-vertical": "ns-resize", "pipette": "crosshair",
}

// pointerMembers returns the members of VisualElement that deal with the pointer, apart from clicks.
func (b *binding) pointerMembers() []api.Member {
	return []api.Member{
		b.pointerHandler("OnMouseEnter", dom.Enter, "Sets the handler for the pointer coming over it. Nil removes it."),
		b.pointerHandler("OnMouseLeave", dom.Leave, "Sets the handler for the pointer leaving it. Nil removes it."),
		b.pointerHandler("OnPointerDown", dom.Down, "Sets the handler for presses on it, and on descendants that have none. Nil removes it."),
		{Name: "EnableMouseEvents", Signature: "()", Doc: "The same as SetPickingMode(0). Adding a handler needs no such call.",
			Run: func(L *lua.LState) int { self(L).SetPicking(ui.PickAlways); return 0 }},
		{Name: "SetPickingMode", Signature: "(mode: integer)", Doc: "With 0 it keeps the pointer from the game, and with 1 lets it through.", Run: setPickingMode},
		{Name: "GetPickingMode", Signature: "(): integer", Doc: "0 if it takes the pointer, and 1 if not.", Run: func(L *lua.LState) int {
			if self(L).Picks() {
				return api.Number(L, pickPosition)
			}
			return api.Number(L, pickIgnore)
		}},
		{Name: "SetCursor", Signature: "(name: string): boolean",
			Doc: "One of arrow, hand, text, move, resize-horizontal, resize-vertical and pipette. False for any other.", Run: func(L *lua.LState) int {
				cursor, isKnown := cursors[L.CheckString(2)]
				if isKnown {
					self(L).SetCursor(cursor)
				}
				return api.Result(L, lua.LBool(isKnown))
			}},
	}
}

func (b *binding) pointerHandler(name string, event dom.PointerEvent, doc string) api.Member {
	return api.Member{Name: name, Signature: "(fn?: fun())", Doc: doc, Run: func(L *lua.LState) int {
		h, fn := self(L), L.OptFunction(2, nil)
		if h.onPointer[event] = fn; fn == nil {
			h.OnPointer(event, nil)
		} else {
			h.OnPointer(event, func() { b.Post(fn) })
		}
		return 0
	}}
}

func setPickingMode(L *lua.LState) int {
	switch mode := float64(L.CheckNumber(2)); mode {
	case pickPosition:
		self(L).SetPicking(ui.PickAlways)
	case pickIgnore:
		self(L).SetPicking(ui.PickNever)
	default:
		api.Raisef(L, "the picking mode must be 0 or 1, not %s", vm.FormatNumber(mode))
	}
	return 0
}
