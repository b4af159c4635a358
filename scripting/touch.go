package scripting

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/systems"
)

func (i *Instance) onTouch(L *lua.LState) int {
	firstName, secondName, fn := L.ToString(2), L.ToString(3), L.ToFunction(4)
	budget := &handlerBudget{instance: i, site: here(L)}
	return i.declareRule(L, "", ruleBody{fn: fn}, func(rules *systems.Rules) error {
		r := i.resolver("Events:OnTouch")
		first, second := r.component(firstName), r.component(secondName)
		if err := r.err(); err != nil {
			return err
		}
		rules.OnTouch(first, second, func(a, b ecs.Entity) error {
			return budget.run(func(L *lua.LState) { call(L, fn, 0, i.world.Entity(a), i.world.Entity(b)) })
		})
		return nil
	})
}
