package vm_test

import (
	"testing"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

func TestAParameterMayEscapeThroughAnyOperator(t *testing.T) {
	for use, onlyIndexes := range map[string]bool{
		"p.x < o": true, "p.x & 1": true, "o[p.x]": true,
		"p < o": false, "o == p": false, "o & p": false, "o % p": false, "o // p": false, "~p": false, "o[p]": false,
		"-p.x": true, "-p": false, "fmod(1, p)": false, "fmod(p.x, p.y)": true,
	} {
		chunk, err := vm.Compile("a.lua", "return function(p) local _ = "+use+" end")
		if err != nil {
			t.Fatal(err)
		}
		s := vm.New(vm.Config{})
		results, err := s.Call(budget, s.Load(chunk))
		if err != nil || vm.OnlyIndexes(results[0].(*lua.LFunction), 1) != onlyIndexes {
			t.Errorf("%s: want %v (%v)", use, onlyIndexes, err)
		}
	}
}
