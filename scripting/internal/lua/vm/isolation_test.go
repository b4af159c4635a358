package vm_test

import (
	"slices"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// reachable returns the tables, functions and userdata that a fresh state's scripts can get at.
func reachable(s *vm.State) map[lua.LValue]bool {
	seen := map[lua.LValue]bool{}
	var visit func(value lua.LValue)
	visit = func(value lua.LValue) {
		if value.Type() < lua.LTFunction || seen[value] {
			return
		}
		seen[value] = true
		visit(s.L.GetMetatable(value))
		if table, isTable := value.(*lua.LTable); isTable {
			table.ForEach(func(key, item lua.LValue) { visit(key); visit(item) })
		}
	}
	visit(s.L.G.Global)
	visit(s.L.GetMetatable(lua.LString("")))
	return seen
}

func TestStatesShareNothingThatAScriptCanChange(t *testing.T) {
	ours, theirs := reachable(vm.New(vm.Config{})), reachable(vm.New(vm.Config{}))
	if len(ours) < 80 {
		t.Fatalf("only %d values were reached", len(ours))
	}
	for value := range ours {
		if theirs[value] {
			t.Errorf("both states have %v", value)
		}
	}
}

func TestNoGlobalLeadsOutOfTheSandbox(t *testing.T) {
	harmless := strings.Fields(`_G _VERSION assert collectgarbage error getmetatable ipairs math next package pairs pcall print
		rawequal rawget rawlen rawset require select setmetatable string table tonumber tostring type unpack utf8 warn xpcall`)
	s := vm.New(vm.ModuleConfig())
	for name := range vm.Pairs(s.L.G.Global) {
		if !slices.Contains(harmless, name.String()) {
			t.Errorf("scripts can reach the global %q", name)
		}
	}
	for _, name := range []string{"os", "io", "debug", "channel", "../doc.go"} {
		if got, err := run(s, `return require("`+name+`")`); err == nil || !strings.Contains(err.Error(), "cannot require") {
			t.Errorf("require %s: %s, %v", name, got, err)
		}
	}
}
