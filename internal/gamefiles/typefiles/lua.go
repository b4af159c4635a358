package typefiles

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/systems"
)

// Lua returns annotations that add the game's own components to the class Entity of the Lua API's definitions,
// and its commands to Commands:Send. A component's class is "game.NAME", since the API has a class for many a name.
func (g *Game) Lua() string {
	builtins := ecs.NewWorld(ecs.Config{})
	components.Register(builtins)
	var out, entity strings.Builder
	out.WriteString("---@meta\n-- " + Notice + "\n")
	for _, name := range sortedNames(g.components) {
		schemas := g.components[name]
		if builtin, err := builtins.Component(name); err == nil {
			if schemas = slices.DeleteFunc(slices.Clone(schemas), builtin.Schema().Equal); len(schemas) == 0 {
				continue
			}
		}
		fmt.Fprintf(&out, "\n---@class game.%s\n", name)
		for _, m := range membersOf(schemas, func(*ecs.Field) bool { return true }) {
			fmt.Fprintf(&out, "---@field %s %s\n", luaKey(m.name), strings.Join(distinct(m.declarations, LuaType), "|"))
		}
		fmt.Fprintf(&entity, "---@field %s game.%s\n", luaKey(name), name)
	}
	fmt.Fprintf(&out, "\n---@class Entity\n%s", &entity)
	for _, name := range sortedNames(g.commands) {
		for _, send := range distinct(g.commands[name], luaSend) {
			out.WriteString(send)
		}
	}
	return out.String()
}

// luaSend returns the definition of Commands:Send for one command.
func luaSend(c systems.Command) string {
	var params []string
	mark := "?"
	for _, f := range c.Params.Fields() {
		if mayBeLeftOut(c, f) {
			params = append(params, luaKey(f.Name)+"?: "+LuaType(f))
		} else {
			params, mark = append(params, luaKey(f.Name)+": "+strings.TrimSuffix(LuaType(f), "?")), ""
		}
	}
	const format = "\n---@param name %q\n---@param params%s { %s }\n---@param options? SendOptions\nfunction Commands:Send(name, params, options) end\n"
	return fmt.Sprintf(format, c.Name, mark, strings.Join(params, ", "))
}

// luaKey quotes the names that would otherwise be read as a field's scope.
func luaKey(name string) string {
	if slices.Contains([]string{"public", "protected", "private", "package"}, name) {
		return fmt.Sprintf("[%q]", name)
	}
	return name
}

var luaKinds = [...]string{
	ecs.Bool: "boolean", ecs.Int: "integer", ecs.Float: "number", ecs.Double: "number",
	ecs.String: "string", ecs.Enum: "string", ecs.Ref: "Entity",
}

// LuaType returns the type of a field as the Lua language server writes it.
func LuaType(f *ecs.Field) string {
	switch {
	case f.List:
		return luaKinds[f.Kind] + "[]"
	case f.Kind == ecs.Ref:
		return "Entity?"
	case f.Kind == ecs.Enum:
		return strings.Join(distinct(f.Values, strconv.Quote), "|")
	}
	return luaKinds[f.Kind]
}
