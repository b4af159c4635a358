package uibind

import (
	"fmt"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

const match = lua.LNumber(0) // WindowVisibilityType.Match

func enumClasses() []api.Class {
	keyword := func(_ int, name string) lua.LValue { return lua.LString(strings.ToLower(name)) }
	number := func(i int, _ string) lua.LValue { return lua.LNumber(i) }
	return []api.Class{
		enum("DisplayStyle", "Values of Style.display.", "Flex None", keyword),
		enum("BackgroundSizeType", "Values of Style.backgroundSize.", "Contain Cover Auto", keyword),
		enum("BackgroundPositionKeyword", "Values of Style.backgroundPositionX and backgroundPositionY.", "Left Center Right Top Bottom", keyword),
		enum("WindowVisibilityType", "When a window shows. A player is always in a Match.", "Match Spectate Killcam", number),
	}
}

func enum(name, doc, members string, valueOf func(i int, member string) lua.LValue) api.Class {
	class := api.Class{Name: name, Doc: doc, Global: true, Side: api.Client}
	for i, member := range strings.Fields(members) {
		value := valueOf(i, member)
		signature, shown := "integer", text(value)
		if value.Type() == lua.LTString {
			signature, shown = "string", fmt.Sprintf("%q", shown)
		}
		class.Members = append(class.Members, api.Member{Name: member, Signature: signature, Doc: "Is " + shown + ".",
			Run: func(L *lua.LState) int { return api.Result(L, value) }})
	}
	return class
}

// ShowsInMatch reports whether argument n, which must be a list of WindowVisibilityType, includes Match.
func ShowsInMatch(L *lua.LState, n int) (shows bool) {
	for _, value := range vm.Pairs(L.CheckTable(n)) {
		vm.Charge(L, 1)
		if value.Type() != lua.LTNumber {
			api.Raisef(L, "the visibility types must be values of WindowVisibilityType, got %s", api.TypeName(value))
		}
		shows = shows || value == match
	}
	return shows
}
