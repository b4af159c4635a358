package scripting

import (
	"cmp"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/systems"
)

func (i *Instance) declareSystem(L *lua.LState) int {
	name, title := nameAndTitle(L, "system")
	at, o := here(L), systemOptions.Options(L, title, L.Get(3))
	system := readSchedule(o)
	system.Name, system.Source = name, at.String()
	each, run, query, selected := o.Function("each"), o.Function("run"), o.Strings("query"), readSelection(o)
	checkSystemBody(o, query, selected)
	isPredicted := i.program.entries[i.entry].isPredicted()

	return i.declareRule(L, title, ruleBody{cmp.Or(each, run), query}, func(rules *systems.Rules) error {
		system.Run = func(*systems.Tick) error {
			return i.run(at, i.budget, func(L *lua.LState) { call(L, run, 0) })
		}
		if each != nil {
			r := i.resolver(title)
			components, filter := r.components(query), r.filter(selected)
			if err := r.err(); err != nil {
				return err
			}
			loop := i.world.Each(&i.host, filter, components, each, isPredicted)
			i.loops[name] = loop
			if isPredicted {
				loop.Visiting = i.sim.RunFor
			}
			system.Run = func(*systems.Tick) error { return i.runItems(at, loop.Run) }
			system.Describe = loop.Describe
		}
		return rules.AddSystem(system)
	})
}

func readSchedule(o api.Options) systems.System {
	system := systems.System{Before: o.Strings("before"), After: o.Strings("after"), Every: o.Count("every")}
	if o.Has("stage") {
		var err error
		system.Stage, err = systems.ParseStage(o.String("stage"))
		o.Check(err)
	}
	return system
}

func checkSystemBody(o api.Options, query []string, selected selection) {
	selects := slices.ContainsFunc([]string{"query", "with", "without", "store"}, o.Has)
	switch {
	case o.Has("each") == o.Has("run"):
		o.Failf("give it either each, to run for every entity of a query, or run, to run once a tick")
	case o.Has("each") && !selects:
		o.Failf(`each needs a query, such as query = { "Position" }`)
	case o.Has("run") && selects:
		o.Failf("query, with, without and store are for each; inside run, loop with World:Query")
	}
	for _, name := range slices.Concat(query, selected.with) {
		if slices.Contains(selected.without, name) {
			o.Failf("no entity can be both with and without %.64q", name)
		}
	}
}

// hook returns the method that declares an OnStart or an OnLoad.
func (i *Instance) hook(add func(*systems.Rules, func() error)) lua.LGFunction {
	return func(L *lua.LState) int {
		at, fn := here(L), L.ToFunction(2)
		return i.declareHandler(L, func(rules *systems.Rules) {
			add(rules, func() error {
				return i.run(at, max(i.budget, startBudget), func(L *lua.LState) { call(L, fn, 0) })
			})
		})
	}
}
