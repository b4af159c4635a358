package scripting

import (
	"strconv"
	"strings"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting/internal/api"
	"github.com/tickwire/tickwire/scripting/internal/values"
)

// Definitions returns a file that describes the game API, the built-in components
// and the value types to the Lua language server, for completion in editors.
func Definitions() string {
	world := ecs.NewWorld(ecs.Config{})
	components.Register(world)
	parts := []string{"---@meta\n", "---Fields by the name of their component.\n---@alias Components table<string, table|Vector2|Vector3>\n"}
	for _, class := range new(Instance).classes() {
		if class.Name == "Entity" {
			for _, c := range world.Components() {
				class.Members = append(class.Members, api.Member{Name: c.Name(), Signature: c.Name() + "?"})
			}
			class.Members = append(class.Members, api.Member{Name: "[string]", Signature: "any", Doc: "The game's own components."})
		}
		parts = append(parts, class.Definition())
	}
	for _, class := range optionClasses {
		parts = append(parts, class.OptionsDefinition())
	}
	for _, c := range world.Components() {
		class := api.Class{Name: c.Name(), Doc: "A built-in component."}
		for _, f := range c.Schema().Fields() {
			class.Members = append(class.Members, api.Member{Name: f.Name, Signature: annotation(f)})
		}
		parts = append(parts, class.Definition())
	}
	return strings.Join(parts, "\n") + values.Definitions()
}

var kindAnnotations = [...]string{
	ecs.Bool: "boolean", ecs.Int: "integer", ecs.Float: "number", ecs.Double: "number",
	ecs.String: "string", ecs.Enum: "string", ecs.Ref: "Entity",
}

func annotation(f *ecs.Field) string {
	switch {
	case f.List:
		return kindAnnotations[f.Kind] + "[]"
	case f.Kind == ecs.Ref:
		return "Entity?"
	case f.Kind == ecs.Enum:
		choices := make([]string, len(f.Values))
		for i, choice := range f.Values {
			choices[i] = strconv.Quote(choice)
		}
		return strings.Join(choices, "|")
	}
	return kindAnnotations[f.Kind]
}
