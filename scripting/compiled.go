package scripting

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/bind/values"
	"github.com/tickwire/tickwire/scripting/internal/lua/compiler"
)

// describeToCompiler tells the compiler of each functions about the part of the API that compiled code can use. Call
// it once the globals are bound, and before any script runs.
func (i *Instance) describeToCompiler() {
	i.host = compiler.Host{Classes: map[string]*compiler.Class{}, EntityMembers: i.entityMembers, Left: i.state.Left}
	i.host.Open(i.state.L)
	values.AddIntrinsics(&i.host)
	i.world.AddIntrinsics(&i.host)
	i.questions.AddIntrinsics(&i.host)
	i.tiles.AddIntrinsics(&i.host)
	i.host.Classes["Room"] = &compiler.Class{Properties: map[string]compiler.Intrinsic{
		"Name": func(b compiler.Builder, _ []compiler.Value) compiler.Value {
			return b.Constant(lua.LString(i.sim.Config().Name))
		},
	}}
}
