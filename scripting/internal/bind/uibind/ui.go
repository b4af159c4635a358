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
	"github.com/tickwire/tickwire/scripting/ui"
)

func (b *binding) uiClass() api.Class {
	return api.Class{Name: "UI", Doc: "A retained interface, from UXML and USS.", Global: true, Side: api.Client, Members: []api.Member{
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
		{Name: "Delete", Signature: "(element: VisualElement)", Doc: "Ends an element and all that is in it.", Run: b.delete},
		{Name: "OpenWindow", Signature: "(element: VisualElement)", Doc: "Shows the window that an element is in.",
			Run: func(L *lua.LState) int { return b.finish(L, argument(L, 2).alive(L).SetOpen(true)) }},
		{Name: "CloseWindow", Signature: "(element: VisualElement)", Doc: "Hides the window that an element is in.",
			Run: func(L *lua.LState) int { return b.finish(L, argument(L, 2).alive(L).SetOpen(false)) }},
		{Name: "GetMousePosition", Signature: "(): Vector2", Doc: "The pointer, in pixels from the top left.", Run: b.mouse},
		{Name: "ViewportToUiPoint", Signature: "(point: Vector2|Vector3): Vector2",
			Doc: "Turns 0..1 from the bottom left into pixels from the top left.", Run: b.fromViewport},
	}}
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
	anchors = strings.Fields("TopLeft TopCenter TopRight MiddleLeft MiddleCenter MiddleRight BottomLeft BottomCenter BottomRight")
	// shortAnchors are other names for the same nine anchors.
	shortAnchors = strings.Fields("UpperLeft Top UpperRight Left Center Right LowerLeft Bottom LowerRight")
)

func parseAnchor(name string) (ui.Anchor, error) {
	i := slices.IndexFunc(slices.Concat(anchors, shortAnchors), func(known string) bool { return strings.EqualFold(known, name) })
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

func (b *binding) delete(L *lua.LState) int {
	if h := argument(L, 2); !h.Deleted() {
		h.Delete()
	}
	return b.finish(L, nil)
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
