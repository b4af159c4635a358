package scripting

import (
	"errors"
	"math/rand/v2"
	"reflect"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// errImpureMigrate is raised when a migrate function reaches beyond its arguments. The function runs while a save
// is read, a player joins or a reload is tried, so it must give the same result everywhere, and leave no trace.
var errImpureMigrate = errors.New("migrate only converts its arguments, and cannot use the world or random numbers; do that in World:OnLoad or Players:OnJoin")

// readComponentOptions reads the last argument of World:Component.
func (i *Instance) readComponentOptions(L *lua.LState, title string, lv lua.LValue) ecs.ComponentOptions {
	o := componentOptions.Options(L, title, lv)
	options := ecs.ComponentOptions{Profile: o.Bool("profile"), Was: o.Strings("was"), Version: o.Count("version")}
	fn, at := o.Function("migrate"), here(L)
	if fn == nil {
		return options
	}
	vm.Keep(L, fn)
	if fn.Proto != nil {
		at = site{fn.Proto.SourceName, fn.Proto.LineDefined}
	}
	return options.WithScript(at.String(), func(old ecs.Fields, version int) (result ecs.Fields, err error) {
		defer i.isolate()()
		err = i.run(at, i.budget, func(L *lua.LState) {
			call(L, fn, 1, i.world.ToLua(L, withPlainLists(old)), lua.LNumber(version))
			if L.Get(1) == lua.LNil {
				api.Raisef(L, "migrate of %s returned nothing; return the new fields, or {} to carry all of them over", title)
			}
			var err error
			if result, err = i.world.Fields(L, L.Get(1)); err != nil {
				api.Raisef(L, "the result of migrate: %w", err)
			}
		})
		return result, err
	})
}

// isolate keeps the scripts from the world and from the room's random numbers, until end is called.
func (i *Instance) isolate() (end func()) {
	random, reopen := *i.random, i.world.Shut(i.refuseInMigrate)
	i.migrating, *i.random = true, *rand.New(refusedSource{i})
	return func() {
		i.migrating, *i.random = false, random
		reopen()
	}
}

// refuseInMigrate raises an error if a migrate function is running.
func (i *Instance) refuseInMigrate() {
	if i.migrating {
		vm.Raise(i.state.L.G.CurrentThread, errImpureMigrate)
	}
}

// refusedSource stands in for the room's random numbers while a migrate function runs.
type refusedSource struct{ scripts *Instance }

func (s refusedSource) Uint64() uint64 {
	s.scripts.refuseInMigrate()
	return 0
}

// withPlainLists turns the typed lists among the fields into the lists that ToLua takes.
func withPlainLists(fields ecs.Fields) ecs.Fields {
	for name, value := range fields {
		if list := reflect.ValueOf(value); list.Kind() == reflect.Slice {
			items := make([]any, list.Len())
			for n := range items {
				items[n] = list.Index(n).Interface()
			}
			fields[name] = items
		}
	}
	return fields
}
