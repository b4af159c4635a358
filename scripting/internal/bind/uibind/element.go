package uibind

import (
	"math"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/bind/uibind/dom"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// maxHandlers stops a script that calls OnClick on every frame.
const maxHandlers = 64

func (b *binding) elementClass() api.Class {
	return api.Class{Name: "VisualElement", Doc: "An element of the interface.", Side: api.Client, Members: slices.Concat([]api.Member{
		b.textMember("name", "What UI:Q and #name selectors know it by.", (*dom.Element).Name, (*dom.Element).SetName),
		b.textMember("text", "What a label or a button shows.", (*dom.Element).Text, (*dom.Element).SetText),
		b.textMember("value", "What is in a text field.", (*dom.Element).Value, (*dom.Element).SetValue),
		{Name: "visible", Signature: "boolean", Doc: "A hidden element keeps its space.",
			Run: func(L *lua.LState) int { return api.Result(L, lua.LBool(self(L).Visible())) },
			Set: func(L *lua.LState) int { self(L).SetVisible(L.ToBool(3)); return 0 }},
		{Name: "texture", Signature: "Texture?", Doc: "The picture that the script gave an image.",
			Run: func(L *lua.LState) int { return api.Result(L, self(L).texture) }, Set: b.setTexture},
		{Name: "childCount", Signature: "integer", Doc: "How many children it has.",
			Run: func(L *lua.LState) int { return api.Result(L, lua.LNumber(len(self(L).Children()))) }},
		{Name: "hasChildren", Signature: "boolean", Doc: "Whether it has any.",
			Run: func(L *lua.LState) int { return api.Result(L, lua.LBool(len(self(L).Children()) > 0)) }},
		{Name: "style", Signature: "Style", Doc: "Its style.",
			Run: func(L *lua.LState) int { return api.Result(L, self(L).style) }},
		{Name: "Add", Signature: "(child: VisualElement)", Doc: "Moves an element to the end of this one's children.",
			Run: func(L *lua.LState) int { return b.finish(L, self(L).Add(argument(L, 2).alive(L).Element)) }},
		{Name: "Clear", Signature: "()", Doc: "Removes the children. Those not added again are deleted once their room is needed.",
			Run: func(L *lua.LState) int { self(L).Clear(); return b.finish(L, nil) }},
		{Name: "RemoveFromHierarchy", Signature: "()", Doc: "Takes it from its parent. It can be added again.",
			Run: func(L *lua.LState) int { self(L).Remove(); return b.finish(L, nil) }},
		{Name: "Delete", Signature: "(): boolean", Doc: "Ends it and all that is in it. False if it had been deleted.",
			Run: func(L *lua.LState) int { return b.delete(L, api.Self[handle](L)) }},
		{Name: "SendToBack", Signature: "()", Doc: "Moves it before its siblings, and so behind them.",
			Run: func(L *lua.LState) int { self(L).SendToBack(); return b.finish(L, nil) }},
		{Name: "SetName", Signature: "(name: string)", Doc: "The same as assigning to name.",
			Run: func(L *lua.LState) int { return b.finish(L, self(L).SetName(L.CheckString(2))) }},
		{Name: "GetChild", Signature: "(name: string): VisualElement?", Doc: "Finds a descendant by name.",
			Run: func(L *lua.LState) int { return b.result(L, self(L).Find(L.CheckString(2)), nil) }},
		{Name: "GetChildAt", Signature: "(index: integer): VisualElement?", Doc: "A child, counting from 0.", Run: b.childAt},
		{Name: "AddToClassList", Signature: "(class: string)", Doc: "Adds a class.",
			Run: func(L *lua.LState) int { return b.enableClass(L, true) }},
		{Name: "RemoveFromClassList", Signature: "(class: string)", Doc: "Takes a class away.",
			Run: func(L *lua.LState) int { return b.enableClass(L, false) }},
		{Name: "EnableInClassList", Signature: "(class: string, enable?: boolean)", Doc: "Adds a class or takes it away.",
			Run: func(L *lua.LState) int { return b.enableClass(L, L.ToBool(3)) }},
		{Name: "ClassListContains", Signature: "(class: string): boolean", Doc: "Whether it has a class.",
			Run: func(L *lua.LState) int { return api.Result(L, lua.LBool(self(L).HasClass(L.CheckString(2)))) }},
		{Name: "OnClick", Signature: "(fn?: fun())", Doc: "Adds a handler for clicks on it, and on descendants that have none. Nil removes them all.", Run: b.onClick},
		{Name: "OnSubmit", Signature: "(fn: fun(text: string))", Doc: "Adds a handler for the Enter key in a text field.", Run: b.onSubmit},
		{Name: "Focus", Signature: "()", Doc: "Gives the keyboard to a text field that is shown.", Run: func(L *lua.LState) int { self(L).Focus(); return 0 }},
		{Name: "IsFocused", Signature: "boolean", Doc: "Whether it has the keyboard.",
			Run: func(L *lua.LState) int { return api.Result(L, lua.LBool(self(L).IsFocused())) }},
		{Name: "SetBorderColor", Signature: "(color: Color|string)", Doc: "The same as assigning to style.borderColor.",
			Run: func(L *lua.LState) int { return b.setStyle(L, "border-color", L.Get(2)) }},
		{Name: "ScheduleAnimation", Signature: "(options: AnimationOptions): Tweener?", Doc: "Calls a function in each frame for some time. Nil if 128 animations are running.",
			Run: func(L *lua.LState) int { return b.animate(L, self(L), L.Get(2)) }},
	}, b.pointerMembers(), b.layoutMembers())}
}

func (b *binding) textMember(name, doc string, get func(*dom.Element) string, set func(*dom.Element, string) error) api.Member {
	return api.Member{Name: name, Signature: "string|number", Doc: doc,
		Run: func(L *lua.LState) int {
			return api.Result(L, lua.LString(get(self(L).Element)))
		},
		Set: func(L *lua.LState) int { return b.finish(L, set(self(L).Element, text(L.Get(3)))) },
	}
}

// text returns a string or a number as text, and "" for any other value.
func text(value lua.LValue) string {
	if number, ok := value.(lua.LNumber); ok {
		return vm.FormatNumber(float64(number))
	}
	return lua.LVAsString(value)
}

func (b *binding) setTexture(L *lua.LState) int {
	h := self(L)
	h.SetTexture(b.texture(L, "VisualElement.texture", L.Get(3)))
	h.texture = L.Get(3)
	return 0
}

func (b *binding) childAt(L *lua.LState) int {
	children, index := self(L).Children(), float64(L.CheckNumber(2))
	if index < 0 || index >= float64(len(children)) || index != math.Floor(index) {
		return api.Result(L, lua.LNil)
	}
	return b.result(L, children[int(index)], nil)
}

func (b *binding) enableClass(L *lua.LState, enable bool) int {
	return b.finish(L, self(L).EnableClass(L.CheckString(2), enable))
}

func (b *binding) onClick(L *lua.LState) int {
	h := self(L)
	if L.Get(2) == lua.LNil {
		h.onClick = nil
		h.OnClick(nil)
		return 0
	}
	h.onClick = appendHandler(L, "OnClick", h.onClick)
	h.OnClick(func() { b.postAll(h.onClick) })
	return 0
}

func (b *binding) onSubmit(L *lua.LState) int {
	h := self(L)
	h.onSubmit = appendHandler(L, "OnSubmit", h.onSubmit)
	h.OnSubmit(func(text string) { b.postAll(h.onSubmit, lua.LString(text)) })
	return 0
}

// appendHandler appends the function that is the argument of the running method.
func appendHandler(L *lua.LState, method string, handlers []*lua.LFunction) []*lua.LFunction {
	if len(handlers) == maxHandlers {
		api.Raisef(L, "an element has at most %d handlers: call %s once, not on every frame", maxHandlers, method)
	}
	return append(handlers, L.CheckFunction(2))
}

func (b *binding) postAll(handlers []*lua.LFunction, args ...lua.LValue) {
	for _, fn := range handlers {
		b.Post(fn, args...)
	}
}
