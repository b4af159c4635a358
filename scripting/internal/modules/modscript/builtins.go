package modscript

import (
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting/internal/bind/values"
)

// builtins finds the built-in components by name, because a replica learns its
// components from the server and does not know their Go types.
type builtins struct {
	version uint64 // the world's schema version at the last search, plus one

	agent, player, owner, team, health, position, velocity, input, aim, collider, shape builtin

	movable builtin // the built-in Velocity, even if the game has taken that name
}

// A builtin is a built-in component, with the fields that this package reads. component is nil while the world lacks it.
type builtin struct {
	component *ecs.Component
	fields    []*ecs.Field
}

func (v *view) builtins() *builtins {
	b, w := &v.cached, v.source
	if version := w.SchemaVersion() + 1; b.version != version {
		*b = builtins{
			version:  version,
			agent:    findBuiltin(w, "Agent", "name"),
			player:   findBuiltin(w, "Player", "name"),
			owner:    findBuiltin(w, "Owner", "player"),
			team:     findBuiltin(w, "Team", "id"),
			health:   findBuiltin(w, "Health", "current", "max"),
			position: findBuiltin(w, "Position", "x", "y", "z"),
			velocity: findBuiltin(w, "Velocity", "x", "y", "z"),
			input:    findBuiltin(w, "AgentInput", "moveX", "moveY", "pitch", "yaw", "buttons", "pressed"),
			aim:      findBuiltin(w, "Aim", "x", "y", "z", "active", "target"),
			shape:    findBuiltin(w, "Shape", "color"),
			collider: findYielding(w, "Collider", "shape", "width", "height", "response", "group", "hits"),
			movable:  findYielding(w, "Velocity", "x", "y", "z"),
		}
	}
	return b
}

// findYielding is findBuiltin for a component that has another name if the game has taken its own.
func findYielding(w *ecs.World, name string, fields ...string) builtin {
	if b := findBuiltin(w, "Builtin"+name, fields...); b.component != nil {
		return b
	}
	return findBuiltin(w, name, fields...)
}

func findBuiltin(w *ecs.World, name string, fields ...string) builtin {
	c, err := w.Component(name)
	if err != nil {
		return builtin{}
	}
	b := builtin{component: c}
	for _, name := range fields {
		f, err := c.Schema().Field(name)
		if err != nil {
			return builtin{}
		}
		b.fields = append(b.fields, f)
	}
	return b
}

// A row is a built-in component of one entity. Do not keep a row across a call of vm.Charge, which may suspend
// the script while the world changes. A row's methods take a field's index in the list that view.builtins passes
// to findBuiltin, and return zero values for an invalid row.
type row struct {
	ecs.Record
	fields []*ecs.Field
}

// row returns a built-in component of an entity, which must be visible. The row is invalid unless the player may
// read all the fields in b.
func (v *view) row(e ecs.Entity, b *builtin) row {
	if b.component == nil {
		return row{}
	}
	record := v.source.Peek(e, b.component)
	for _, f := range b.fields {
		if !record.Valid() || f.Send != ecs.SendAll && !v.reads(e, b.component, f) {
			return row{}
		}
	}
	return row{record, b.fields}
}

func (r row) number(i int) (n float64) {
	if r.Valid() {
		n, _ = r.Number(r.fields[i])
	}
	return n
}

func (r row) vector() values.Vector3 {
	return values.Vector3{X: r.number(0), Y: r.number(1), Z: r.number(2)}
}

// field reads a bool, a string, an enum or an entity. It checks the kind, because a replica's schema comes from an untrusted server.
func field[T any](r row, i int, kind ecs.Kind) (value T) {
	if r.Valid() && r.fields[i].Kind == kind && !r.fields[i].List {
		value = *ecs.At[T](r.Record, r.fields[i])
	}
	return value
}
