package typefiles

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/systems"
)

const typeScriptFile = `// ` + Notice + `

/** The type argument of connect, Client and Entity. */
export type Game = { components: Partial<Components>; commands: Commands };

/** The fields of each component, as a player gets them. A field is optional if a player may be without it. */
export type Components = {
%s};

/** The parameters of each command that a player may send. */
export type Commands = {
%s};
`

// TypeScript returns declarations of what a player's client sees and may send.
func (g *Game) TypeScript() string {
	var components, commands strings.Builder
	for _, name := range sortedNames(g.components) {
		fmt.Fprintf(&components, "  %s: %s;\n", tsKey(name), tsComponent(g.components[name]))
	}
	for _, name := range sortedNames(g.commands) {
		allowed := slices.DeleteFunc(slices.Clone(g.commands[name]), func(c systems.Command) bool { return c.From != systems.FromPlayer })
		if len(allowed) > 0 {
			fmt.Fprintf(&commands, "  %s: %s;\n", tsKey(name), strings.Join(distinct(allowed, tsParams), " | "))
		}
	}
	return fmt.Sprintf(typeScriptFile, &components, &commands)
}

func tsComponent(schemas []*ecs.Schema) string {
	var lines []string
	for _, m := range membersOf(schemas, func(f *ecs.Field) bool { return f.Send != ecs.SendNever }) {
		isOptional := !m.isEverywhere || slices.ContainsFunc(m.declarations, func(f *ecs.Field) bool { return f.Send != ecs.SendAll })
		types := distinct(m.declarations, func(f *ecs.Field) string { return tsType(f, true) })
		lines = append(lines, "readonly "+tsProperty(m.name, isOptional, strings.Join(types, " | ")))
	}
	return tsObject(lines, "{}")
}

func tsParams(c systems.Command) string {
	var lines []string
	for _, f := range c.Params.Fields() {
		lines = append(lines, tsProperty(f.Name, mayBeLeftOut(c, f), tsType(f, c.Checks[f.Name].Optional)))
	}
	return tsObject(lines, "Record<string, never>") // The type {} would allow any parameter.
}

func tsObject(properties []string, ifEmpty string) string {
	if len(properties) == 0 {
		return ifEmpty
	}
	return "{\n    " + strings.Join(properties, ";\n    ") + ";\n  }"
}

func tsProperty(name string, isOptional bool, typ string) string {
	if isOptional {
		return tsKey(name) + "?: " + typ
	}
	return tsKey(name) + ": " + typ
}

func tsType(f *ecs.Field, entityMayBeNull bool) string {
	choices := []string{"number"}
	switch {
	case f.Kind == ecs.Bool:
		choices = []string{"boolean"}
	case f.Kind == ecs.String:
		choices = []string{"string"}
	case f.Kind == ecs.Enum:
		choices = distinct(f.Values, tsString)
	case f.Kind == ecs.Ref && entityMayBeNull:
		choices = append(choices, "null")
	}
	item := strings.Join(choices, " | ")
	switch {
	case !f.List:
		return item
	case len(choices) > 1:
		return "readonly (" + item + ")[]"
	}
	return "readonly " + item + "[]"
}

func tsKey(name string) string {
	plainName := regexp.MustCompile(`^[A-Za-z_]\w*$`) // A global would put package regexp into the wasm.
	if plainName.MatchString(name) {
		return name
	}
	return tsString(name)
}

func tsString(text string) string {
	quoted, _ := json.Marshal(text) // A string always encodes.
	return string(quoted)
}
