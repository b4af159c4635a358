package uibind

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/bind/uibind/dom"
)

// layoutMembers returns the members of VisualElement that depend on the host's layout: sizes and scrolling.
func (b *binding) layoutMembers() []api.Member {
	action := func(name, doc string, act func(*handle)) api.Member {
		return api.Member{Name: name, Signature: "()", Doc: doc, Run: func(L *lua.LState) int { act(self(L)); return 0 }}
	}
	return []api.Member{
		{Name: "width", Signature: "number", Doc: "Its width when it was last drawn. Before that, the width in pixels that its style gives, or 0.", Run: func(L *lua.LState) int {
			width, _ := self(L).Size()
			return b.answer(L, lua.LNumber(width))
		}},
		{Name: "height", Signature: "number", Doc: "Its height, in the same way.", Run: func(L *lua.LState) int {
			_, height := self(L).Size()
			return b.answer(L, lua.LNumber(height))
		}},
		{Name: "windowScale", Signature: "number", Doc: "Is 1, since players do not scale windows.", Run: func(L *lua.LState) int { return api.Number(L, 1) }},
		action("ScrollToTop", "Scrolls a scroll view to its start.", func(h *handle) { h.ScrollTo(0) }),
		action("ScrollToBottom", "Scrolls a scroll view to its end.", func(h *handle) { h.ScrollTo(dom.End) }),
		action("EnableAutoScroll", "Makes a scroll view go to its end whenever its content grows.", func(h *handle) { h.SetFollowsEnd(true) }),
		action("DisableAutoScroll", "Undoes EnableAutoScroll.", func(h *handle) { h.SetFollowsEnd(false) }),
		action("RefreshVerticalScrollerVisibility", "Does nothing, since a scroll bar is always up to date.", func(*handle) {}),
		{Name: "CanScrollByDelta", Signature: "(pixels: number): boolean", Doc: "Whether a scroll view can move that way. Down is positive.", Run: func(L *lua.LState) int {
			_, moves := self(L).ScrollTarget(float64(L.CheckNumber(2)))
			return api.Result(L, lua.LBool(moves))
		}},
		{Name: "ScrollByDelta", Signature: "(pixels: number): boolean", Doc: "Scrolls a scroll view, and tells whether it moves.", Run: func(L *lua.LState) int {
			top, moves := self(L).ScrollTarget(float64(L.CheckNumber(2)))
			if moves {
				self(L).ScrollTo(top)
			}
			return api.Result(L, lua.LBool(moves))
		}},
	}
}
