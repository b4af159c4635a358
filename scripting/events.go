package scripting

import (
	"fmt"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
	"github.com/tickwire/tickwire/systems"
)

// onChange returns the method that declares a handler for one kind of change.
func (i *Instance) onChange(method string, kind ecs.ChangeKind) lua.LGFunction {
	return func(L *lua.LState) int {
		name, fn, title := L.ToString(2), L.ToFunction(3), "Events:"+method
		selected := readSelection(filterOptions.Options(L, title, L.Get(4)))
		budget := &handlerBudget{instance: i, site: here(L)}
		return i.declare(L, "", func(rules *systems.Rules) error {
			r := i.resolver(title)
			c, filter := r.component(name), r.filter(selected)
			if err := r.err(); err != nil {
				return err
			}
			rules.OnChange(c, kind, filter, func(change ecs.Change) error {
				return budget.run(func(L *lua.LState) { i.callChangeHandler(L, fn, change) })
			})
			return nil
		})
	}
}

func (i *Instance) callChangeHandler(L *lua.LState, fn *lua.LFunction, change ecs.Change) {
	entity, old, now := i.world.Entity(change.Entity), i.world.Copy(L, change.Old), i.world.Copy(L, change.New)
	switch change.Kind {
	case ecs.Added:
		call(L, fn, 0, entity, now)
	case ecs.Removed:
		call(L, fn, 0, entity, old)
	default:
		call(L, fn, 0, entity, old, now)
	}
}

func (i *Instance) watch(L *lua.LState) int {
	const title = "Events:Watch"
	holder, field, found := strings.Cut(L.ToString(2), ".")
	if !found {
		api.Raisef(L, `%s: name a component and its entity field, as in "Guard.ward", not %.64q`, title, holder)
	}
	name, fn, budget := L.ToString(3), L.ToFunction(4), &handlerBudget{instance: i, site: here(L)}
	return i.declare(L, "", func(rules *systems.Rules) error {
		r := i.resolver(title)
		index, c := r.index(holder, field), r.component(name)
		if err := r.err(); err != nil {
			return err
		}
		rules.Watch(index, c, func(watcher ecs.Entity, change ecs.Change) error {
			return budget.run(func(L *lua.LState) {
				call(L, fn, 0, i.world.Entity(watcher), i.world.Entity(change.Entity), i.world.Copy(L, change.Old), i.world.Copy(L, change.New))
			})
		})
		return nil
	})
}

func (r *resolver) index(component, field string) *ecs.Index {
	c := r.component(component)
	if c == nil {
		return nil
	}
	index, err := r.world.Index(c, field)
	r.note(err)
	return index
}

func (i *Instance) onEvent(L *lua.LState) int {
	name, fn, budget := L.ToString(2), L.ToFunction(3), &handlerBudget{instance: i, site: here(L)}
	argument := i.world.Argument(fn)
	return i.declareHandler(L, func(rules *systems.Rules) {
		rules.On(name, func(data any) error {
			return budget.run(func(L *lua.LState) { call(L, fn, 0, argument.ToLua(L, data)) })
		})
	})
}

// readEvent reads the name at index n of the stack, and the data after it.
func (i *Instance) readEvent(L *lua.LState, n int) (name string, data any) {
	vm.Charge(L, queueCost)
	name = L.ToString(n)
	data, err := i.world.ToGo(L, L.Get(n+1))
	if err != nil {
		vm.Raise(L, fmt.Errorf("event %.64q: %w", name, err))
	}
	return name, data
}

func (i *Instance) emit(L *lua.LState) int {
	i.emitted++
	return api.Check(L, i.sim.EmitCopy(i.readEvent(L, 2)))
}
