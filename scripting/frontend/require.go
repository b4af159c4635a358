package frontend

import (
	"fmt"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
	"github.com/tickwire/tickwire/scripting/module"
)

// maxRequiredBytes limits the total size of the scripts that main.lua loads with require. It is needed because
// compiled code does not count against the script's memory limit.
const maxRequiredBytes = 4 << 20

var errTooMuchSource = fmt.Errorf("a module may require %d MiB of scripts in all", maxRequiredBytes>>20)

// A loader compiles the scripts that main.lua requires.
type loader struct {
	module  *module.Module
	scripts map[string]compiled // by path
}

// compiled is the result of compiling a script. A failure is kept too, so that trying again costs
// nothing.
type compiled struct {
	chunk *vm.Chunk
	err   error
	bytes int
	name  string // the name by which the script was first required
}

// require wraps the sandbox's require, which is its upvalue. It always passes the name by which a script was
// first required, so that "hud.bars" and "hud/bars" load the script once.
func (l *loader) require(L *lua.LState) int {
	name := L.CheckString(1)
	vm.Charge(L, lookupCost+len(name))
	if script, err := l.module.Script(name); err == nil {
		if c, known := l.scripts[script.Name]; known {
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

func (l *loader) find(name string) (*vm.Chunk, error) {
	script, err := l.module.Script(name)
	if err != nil {
		return nil, err
	}
	c, known := l.scripts[script.Name]
	if !known {
		left := maxRequiredBytes
		for _, other := range l.scripts {
			left -= other.bytes
		}
		if len(script.Source) > left {
			return nil, errTooMuchSource
		}
		c.bytes, c.name = len(script.Source), name
		c.chunk, c.err = vm.Compile(script.Name, script.Source)
		l.scripts[script.Name] = c
	}
	return c.chunk, c.err
}
