package uibind

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/bind/uibind/dom"
)

// windowMembers returns the members of UI that open and close windows.
func (b *binding) windowMembers() []api.Member {
	isOpen := func(L *lua.LState) int { return api.Result(L, lua.LBool(b.tree.HasMode(dom.Opened))) }
	return []api.Member{
		{Name: "OpenWindow", Signature: "(element: VisualElement, unlockCursor?: boolean, lockInput?: boolean, hideOthers?: boolean, blur?: boolean): boolean",
			Doc: "Shows the window that an element is in. The flags do what the methods below do, until it closes.", Run: b.openWindow},
		{Name: "CloseWindow", Signature: "(element: VisualElement, hide?: boolean): boolean",
			Doc: "Hides the window that an element is in, unless hide is false. Tells whether OpenWindow had opened it.", Run: func(L *lua.LState) int {
				wasOpened, err := argument(L, 2).alive(L).Close(L.OptBool(3, true))
				api.Check(L, err)
				return b.answer(L, lua.LBool(wasOpened))
			}},
		modeSwitch("LockPlayerInput", dom.LocksInput, true, "Quiets the actions of all other modules. This and the next six give false unless OpenWindow has opened the window."),
		modeSwitch("UnlockPlayerInput", dom.LocksInput, false, "Undoes LockPlayerInput."),
		modeSwitch("HideOverlappingUI", dom.HidesOthers, true, "Hides this module's other windows."),
		modeSwitch("ShowOverlappingUI", dom.HidesOthers, false, "Undoes HideOverlappingUI."),
		modeSwitch("BlurBackground", dom.Blurs, true, "Blurs what lies behind the window."),
		modeSwitch("UnblurBackground", dom.Blurs, false, "Undoes BlurBackground."),
		modeSwitch("UnlockCursor", 0, true, "Changes nothing, since the cursor is always free."),
		{Name: "LockCursor", Signature: "(element: VisualElement): boolean", Doc: "Gives false, since the cursor is always free.",
			Run: func(L *lua.LState) int { return api.Result(L, lua.LFalse) }},
		{Name: "SetWindowVisibilityTypes", Signature: "(element: VisualElement, types: integer[]): boolean",
			Doc: "Hides a framed window unless the list has WindowVisibilityType.Match. False for any other element.", Run: func(L *lua.LState) int {
				shows := ShowsInMatch(L, 3)
				return api.Result(L, lua.LBool(argument(L, 2).alive(L).SetWanted(shows)))
			}},
		{Name: "IsWindowOpen", Signature: "boolean", Doc: "Whether this module has a window open through OpenWindow.", Run: isOpen},
		{Name: "IsExclusiveWindowOpen", Signature: "boolean", Doc: "The same as IsWindowOpen.", Run: isOpen},
		{Name: "IsCursorUnlocked", Signature: "boolean", Doc: "Is true.", Run: func(L *lua.LState) int { return api.Result(L, lua.LTrue) }},
		{Name: "IsConsoleVisible", Signature: "boolean", Doc: "Whether the player is looking at the modules' console.",
			Run: func(L *lua.LState) int { return api.Result(L, lua.LBool(b.IsConsoleVisible())) }},
	}
}

func (b *binding) openWindow(L *lua.LState) int {
	var modes dom.Mode
	for i, mode := range []dom.Mode{dom.LocksInput, dom.HidesOthers, dom.Blurs} {
		if L.ToBool(4 + i) {
			modes |= mode
		}
	}
	api.Check(L, argument(L, 2).alive(L).Open(modes))
	return b.answer(L, lua.LTrue)
}

func modeSwitch(name string, mode dom.Mode, on bool, doc string) api.Member {
	return api.Member{Name: name, Signature: "(element: VisualElement): boolean", Doc: doc, Run: func(L *lua.LState) int {
		return api.Result(L, lua.LBool(argument(L, 2).alive(L).SetMode(mode, on)))
	}}
}
