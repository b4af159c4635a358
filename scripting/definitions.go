package scripting

import (
	"slices"
	"strings"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/gamefiles/typefiles"
	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/bind/mapbind"
	"github.com/tickwire/tickwire/scripting/internal/bind/spacebind"
	"github.com/tickwire/tickwire/scripting/internal/bind/values"
)

// Definitions returns a file that describes the game API, the built-in components
// and the value types to the Lua language server, for completion in editors.
func Definitions() string {
	// The alias's values have the type any. If the type were a union that included the vector types, the
	// language server would demand all of a vector's members in each table.
	const alias = "---By the name of a component: a table of its fields, or a vector.\n---@alias Components table<string, any>\n"
	classes := withComponents((&Instance{room: new(roomAPI)}).classes())
	classes = append(classes, movedClass, spacebind.HitClass, mapbind.ObjectClass)
	return definitionsFile(alias, classes, optionClasses) + values.Definitions()
}

func definitionsFile(preamble string, classes, options []api.Class) string {
	parts := []string{"---@meta\n", preamble}
	for _, class := range classes {
		parts = append(parts, class.Definition())
	}
	for _, class := range options {
		parts = append(parts, class.OptionsDefinition())
	}
	return strings.Join(parts, "\n")
}

// withComponents adds a class for each built-in component, and makes it a member of Entity.
func withComponents(classes []api.Class) []api.Class {
	world := ecs.NewWorld(ecs.Config{})
	components.Register(world)
	index := func(name string) int {
		return slices.IndexFunc(classes, func(c api.Class) bool { return c.Name == name })
	}
	var members []api.Member
	for _, c := range world.Components() {
		class := api.Class{Name: c.Name(), Doc: "A built-in component."}
		if index(class.Name) >= 0 { // The language server would merge two classes of the same name.
			class.Name += "Component"
		}
		for _, f := range c.Schema().Fields() {
			class.Members = append(class.Members, api.Member{Name: f.Name, Signature: typefiles.LuaType(f)})
		}
		classes = append(classes, class)
		members = append(members, api.Member{Name: c.Name(), Signature: class.Name + "?"})
	}
	members = append(members, api.Member{Name: "[string]", Signature: "any", Doc: "The game's own components."})
	entity := &classes[index("Entity")]
	entity.Members = slices.Concat(entity.Members, members)
	return classes
}
