package uibind

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/internal/suggest"
	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/bind/uibind/uss"
	"github.com/tickwire/tickwire/scripting/internal/bind/values"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
	"github.com/tickwire/tickwire/scripting/ui"
)

func (b *binding) uiClass() api.Class {
	return api.Class{Name: "UI", Doc: "A retained interface, from UXML and USS.", Global: true, Side: api.Client, Members: append([]api.Member{
		{Name: "BuildFromUxmlAbsolute", Signature: "(path: string): VisualElement",
			Doc: "Lays a file over the screen. The pointer passes through, except where it can click or type.",
			Run: func(L *lua.LState) int { return b.build(L, ui.Window{Overlay: true}) }},
		{Name: "BuildFromUxmlInteractive", Signature: "(path: string): VisualElement",
			Doc: "Lays a file over the screen. Its elements keep the pointer from the game.",
			Run: func(L *lua.LState) int { return b.build(L, ui.Window{Overlay: true, Interactive: true}) }},
		{Name: "BuildFromUxmlAbsoluteCenter", Signature: "(path: string, id?: string, title?: string): VisualElement",
			Doc: "Opens a file as a window in the middle of the screen. It replaces any window with that id.",
			Run: func(L *lua.LState) int { return b.build(L, framed(L, ui.MiddleCenter)) }},
		{Name: "BuildFromUxml", Signature: "(path: string, id?: string, title?: string, anchor?: string, x?: string|number, y?: string|number): VisualElement",
			Doc: `Opens a file as a window, x and y ("24px", "10%") inwards from an anchor such as "TopRight". It replaces any window with that id.`,
			Run: b.buildAnchored},
		{Name: "CreateFromUxml", Signature: "(path: string): VisualElement", Doc: "Makes a file's elements, to be added to another.",
			Run: func(L *lua.LState) int {
				root, err := b.tree.Load(L.CheckString(2))
				return b.result(L, root, err)
			}},
		{Name: "CreateVisualElement", Signature: "(): VisualElement", Doc: "Makes a plain element, to be added to another.",
			Run: func(L *lua.LState) int { return b.create(L, ui.VisualElement, "") }},
		{Name: "CreateLabel", Signature: "(text?: string|number): VisualElement", Doc: "Makes a label, to be added to another element.",
			Run: func(L *lua.LState) int { return b.create(L, ui.Label, text(L.Get(2))) }},
		{Name: "Q", Signature: "(root: VisualElement, name: string): VisualElement?", Doc: "Finds an element by name: root, or one inside it.", Run: b.query},
		{Name: "Delete", Signature: "(element: VisualElement): boolean", Doc: "The same as the element's own method.",
			Run: func(L *lua.LState) int { return b.delete(L, argument(L, 2)) }},
		{Name: "RemoveFromHierarchy", Signature: "(element: VisualElement)", Doc: "The same as the element's own method.",
			Run: func(L *lua.LState) int { argument(L, 2).alive(L).Remove(); return b.finish(L, nil) }},
		{Name: "ScheduleAnimation", Signature: "(element: VisualElement, options: AnimationOptions): Tweener?", Doc: "The same as the element's own method.",
			Run: func(L *lua.LState) int { return b.animate(L, argument(L, 2).alive(L), L.Get(3)) }},
		{Name: "GetMousePosition", Signature: "(): Vector2", Doc: "The pointer, in pixels from the top left.", Run: b.mouse},
		{Name: "ViewportToUiPoint", Signature: "(point: Vector2|Vector3): Vector2",
			Doc: "Turns 0..1 from the bottom left into pixels from the top left.", Run: b.fromViewport},
		{Name: "UiToViewportPoint", Signature: "(point: Vector2|Vector3): Vector2", Doc: "Undoes ViewportToUiPoint.", Run: b.toViewport},
		{Name: "ToUpperInvariant", Signature: "(text?: string): string?", Doc: "The text in capitals, in any alphabet.", Run: toUpper},
	}, b.windowMembers()...)}
}

func framed(L *lua.LState, anchor ui.Anchor) ui.Window {
	return ui.Window{Interactive: true, Name: L.OptString(3, ""), Title: L.OptString(4, ""), Anchor: anchor}
}

func (b *binding) buildAnchored(L *lua.LState) int {
	anchor, err := parseAnchor(L.OptString(5, anchors[0]))
	api.Check(L, err)
	window := framed(L, anchor)
	window.X, window.Y = offset(L, 6), offset(L, 7)
	return b.build(L, window)
}

func offset(L *lua.LState, n int) ui.Length {
	length, err := uss.ParseLength(cmp.Or(text(L.Get(n)), "0"))
	api.Check(L, err)
	return length
}

var (
	anchors = strings.Fields("TopLeft TopMiddle TopRight MiddleLeft Middle MiddleRight BottomLeft BottomMiddle BottomRight")
	// otherAnchors are further names for the same nine anchors, in the same order.
	otherAnchors = strings.Fields(`
		UpperLeft TopCenter UpperRight Left MiddleCenter Right LowerLeft BottomCenter LowerRight
		UpperLeft Top UpperRight Left Center Right LowerLeft Bottom LowerRight
		UpperLeft UpperCenter UpperRight Left Center Right LowerLeft LowerCenter LowerRight`)
)

// parseAnchor takes a name in any letter case, with or without a hyphen.
func parseAnchor(name string) (ui.Anchor, error) {
	joined := strings.Replace(name[:min(len(name), 64)], "-", "", 1)
	i := slices.IndexFunc(slices.Concat(anchors, otherAnchors), func(known string) bool { return strings.EqualFold(known, joined) })
	if i < 0 {
		return 0, fmt.Errorf("the anchor %.64q is not one of %s%s", name, strings.Join(anchors, ", "), suggest.Hint(name, anchors))
	}
	return ui.Anchor(i % len(anchors)), nil
}

func (b *binding) build(L *lua.LState, window ui.Window) int {
	root, err := b.tree.Load(L.CheckString(2))
	if err != nil {
		return b.finish(L, err)
	}
	if err = b.tree.Show(root, window); err != nil {
		root.Delete()
	}
	return b.result(L, root, err)
}

func (b *binding) create(L *lua.LState, kind ui.Kind, text string) int {
	e, err := b.tree.Create(kind, text)
	return b.result(L, e, err)
}

func (b *binding) query(L *lua.LState) int {
	root, name := argument(L, 2).alive(L), L.CheckString(3)
	if root.Name() == name {
		return api.Result(L, root.object)
	}
	return b.result(L, root.Find(name), nil)
}

func (b *binding) delete(L *lua.LState, h *handle) int {
	if h.Deleted() {
		return api.Result(L, lua.LFalse)
	}
	h.Delete()
	return b.answer(L, lua.LTrue)
}

func (b *binding) mouse(L *lua.LState) int {
	x, y := b.Mouse()
	return api.Result(L, values.New(L, values.Vector2{X: x, Y: y}))
}

func (b *binding) fromViewport(L *lua.LState) int {
	point := values.CheckPoint(L, 2)
	width, height := b.ScreenSize()
	return api.Result(L, values.New(L, values.Vector2{X: point.X * width, Y: (1 - point.Y) * height}))
}

func (b *binding) toViewport(L *lua.LState) int {
	point := values.CheckPoint(L, 2)
	width, height := b.ScreenSize()
	return api.Result(L, values.New(L, values.Vector2{X: point.X / width, Y: 1 - point.Y/height}))
}

func toUpper(L *lua.LState) int {
	if L.Get(2) == lua.LNil {
		return api.Result(L, lua.LNil)
	}
	lower := L.CheckString(2)
	vm.Charge(L, len(lower))
	vm.Allocate(L, 3*len(lower)) // A byte that is not UTF-8 becomes three.
	return api.Result(L, lua.LString(strings.ToUpper(lower)))
}
