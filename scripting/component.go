package scripting

import (
	"fmt"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

type declaredComponent struct {
	site            site
	schema          *ecs.Schema
	replacesBuiltin bool
}

func (i *Instance) declareComponent(L *lua.LState) int {
	name, title := nameAndTitle(L, "component")
	fields, _ := i.readFields(L, title, L.Get(3), fieldOptions)
	schema, err := ecs.NewSchema(name, fields...)
	api.Check(L, err)
	schema, err = schema.WithOptions(i.readComponentOptions(L, title, L.Get(4)))
	api.Check(L, err)
	if i.client == nil { // A client takes its components from the catalog.
		i.checkDefinable(L, title, schema)
	}
	_, unknown := i.sim.World().Component(name)
	i.components = append(i.components, declaredComponent{here(L), schema, unknown == nil})
	return 0
}

// checkDefinable raises a Lua error if the component cannot be defined. Checking when the script declares the
// component keeps defineComponents from failing halfway.
func (i *Instance) checkDefinable(L *lua.LState, title string, schema *ecs.Schema) {
	world, name := i.sim.World(), schema.Name()
	for _, earlier := range i.components {
		if earlier.schema.Name() == name {
			api.Raisef(L, "%s is declared twice; the first is at %s", title, earlier.site)
		}
		if shared := sharedName(L, earlier.schema, schema); shared != "" {
			api.Raisef(L, "%s: a stored %q would belong to both it and %s, at %s; a name in was cannot be used again", title, shared, earlier.schema.Name(), earlier.site)
		}
	}
	if schema.Options().Profile && i.program.entries[i.entry].ofKind {
		api.Raisef(L, "%s is a profile component, which every kind of room needs; declare it in game.lua", title)
	}
	if c, err := world.Component(name); err == nil && !c.Yields() {
		api.Raisef(L, "%s is built in, and the engine relies on it; use it as it is, or choose another name", title)
	}
	if slices.Contains(i.entityMembers, name) {
		api.Raisef(L, "%s would be hidden by entity.%s; choose another name", title, name)
	}
	if len(world.Components())+len(i.components) >= ecs.MaxComponents {
		api.Raisef(L, "%s is one too many: the limit is %d types", title, ecs.MaxComponents)
	}
	_, err := ecs.NewWorld(ecs.Config{}).Define(schema) // Only Define validates the name, so try it on an empty world.
	api.Check(L, err)
}

// sharedName returns a name that two components both have or had, or "".
func sharedName(L *lua.LState, a, b *ecs.Schema) string {
	names := func(s *ecs.Schema) []string { return append([]string{s.Name()}, s.Options().Was...) }
	ofA, ofB := names(a), names(b)
	vm.Charge(L, len(ofA)*len(ofB)-1)
	if n := slices.IndexFunc(ofA, func(name string) bool { return slices.Contains(ofB, name) }); n >= 0 {
		return ofA[n]
	}
	return ""
}

// defineComponents defines the declared components that the world lacks, or has only as built-ins that yield.
func (i *Instance) defineComponents() error {
	world := i.sim.World()
	for _, c := range i.components {
		if existing, unknown := world.Component(c.schema.Name()); unknown == nil && !existing.Yields() {
			continue
		}
		if _, err := world.Define(c.schema); err != nil {
			return fmt.Errorf("%s: %w", c.site, err)
		}
	}
	return nil
}

// readFields reads the fields of a component or the parameters of a command, in
// the order in which they are written, each with its options.
func (i *Instance) readFields(L *lua.LState, title string, lv lua.LValue, class api.Class) (fields []ecs.Field, options []api.Options) {
	const shape = `fields are declared by name, as in { speed = "float", hp = { type = "int", default = 10 } }`
	if lv == lua.LNil {
		return nil, nil
	}
	table, isTable := lv.(*lua.LTable)
	if !isTable {
		api.Raisef(L, "%s: %s", title, shape)
	}
	for name, declared := range vm.Pairs(table) {
		if declared.Type() == lua.LTString {
			long := L.CreateTable(0, 1)
			long.RawSetString("type", declared)
			declared = long
		}
		if name.Type() != lua.LTString || declared.Type() != lua.LTTable {
			api.Raisef(L, "%s, field %.64s: %s", title, api.Key(name), shape)
		}
		o := class.Options(L, fmt.Sprintf("%s, field %.64s", title, name.String()), declared)
		fields, options = append(fields, i.readField(L, name.String(), o)), append(options, o)
	}
	return fields, options
}

func (i *Instance) readField(L *lua.LState, name string, o api.Options) ecs.Field {
	if !o.Has("type") {
		o.Failf(`it needs a type, such as type = "int"`)
	}
	f := ecs.Field{Name: name, Values: o.Strings("values"), Precision: o.Number("precision"), Was: o.Strings("was")}
	var err error
	f.Kind, f.List, err = ecs.ParseType(o.String("type"))
	o.Check(err)
	f.Default, err = i.world.ToGo(L, o.Get("default"))
	o.Check(err)
	if o.Has("send") {
		f.Send, err = ecs.ParseAudience(o.String("send"))
		o.Check(err)
	}
	return f
}
