package typefiles

import (
	"maps"
	"slices"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/systems"
)

// Notice is in each file that this package writes, so that such a file can be told from a user's own.
const Notice = "Written by tickwire types. Do not edit."

// Game collects what the kinds of room of one game declare. Two kinds may declare one name in different ways.
// The zero value is ready for use.
type Game struct {
	components map[string][]*ecs.Schema
	commands   map[string][]systems.Command
}

// Add takes in the declarations of one kind of room.
func (g *Game) Add(components []*ecs.Component, commands []systems.Command) {
	if g.components == nil {
		g.components, g.commands = map[string][]*ecs.Schema{}, map[string][]systems.Command{}
	}
	for _, c := range components {
		g.components[c.Name()] = append(g.components[c.Name()], c.Schema())
	}
	for _, c := range commands {
		g.commands[c.Name] = append(g.commands[c.Name], c)
	}
}

// A member is a field of a component, in all the kinds of room that have the component.
type member struct {
	name         string
	declarations []*ecs.Field
	isEverywhere bool
}

// membersOf merges the fields of a component's declarations. It leaves out the fields that keep rejects.
func membersOf(schemas []*ecs.Schema, keep func(*ecs.Field) bool) (members []member) {
	for _, schema := range schemas {
		for _, f := range schema.Fields() {
			if !keep(f) {
				continue
			}
			i := slices.IndexFunc(members, func(m member) bool { return m.name == f.Name })
			if i < 0 {
				i, members = len(members), append(members, member{name: f.Name})
			}
			m := &members[i]
			m.declarations = append(m.declarations, f)
			m.isEverywhere = len(m.declarations) == len(schemas)
		}
	}
	return members
}

func mayBeLeftOut(c systems.Command, param *ecs.Field) bool {
	return param.Default != nil || c.Checks[param.Name].Optional
}

// distinct returns the text of each item in order, without repeats.
func distinct[T any](items []T, text func(T) string) (texts []string) {
	for _, item := range items {
		if t := text(item); !slices.Contains(texts, t) {
			texts = append(texts, t)
		}
	}
	return texts
}

func sortedNames[T any](byName map[string]T) []string { return slices.Sorted(maps.Keys(byName)) }
