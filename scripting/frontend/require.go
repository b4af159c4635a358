package frontend

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// maxRequiredBytes bounds the compiled code, which is not on a script's account.
const maxRequiredBytes = 4 << 20

var errTooMuchSource = fmt.Errorf("a module may require %d MiB of scripts in all", maxRequiredBytes>>20)

// compiled remembers a failure too, so that trying again costs nothing.
type compiled struct {
	chunk *vm.Chunk
	err   error
	bytes int
	name  string // by which it was first required
}

// require gives the sandbox's require, its upvalue, one name for each script, so
// that "hud.bars" and "hud/bars" load it once.
func (in *instance) require(L *lua.LState) int {
	name := L.CheckString(1)
	vm.Charge(L, lookupCost+len(name))
	if script, err := in.module.Script(name); err == nil {
		if c, known := in.scripts[script.Name]; known {
			name = c.name
		} else {
			vm.Charge(L, len(script.Source))
		}
	}
	L.Push(L.Get(lua.UpvalueIndex(1)))
	L.Push(lua.LString(name))
	L.Call(1, 1)
	return 1
}

func (in *instance) findScript(name string) (*vm.Chunk, error) {
	script, err := in.module.Script(name)
	if err != nil {
		return nil, err
	}
	c, known := in.scripts[script.Name]
	if !known {
		left := maxRequiredBytes
		for _, other := range in.scripts {
			left -= other.bytes
		}
		if len(script.Source) > left {
			return nil, errTooMuchSource
		}
		c.bytes, c.name = len(script.Source), name
		c.chunk, c.err = vm.Compile(script.Name, script.Source)
		in.scripts[script.Name] = c
	}
	return c.chunk, c.err
}
