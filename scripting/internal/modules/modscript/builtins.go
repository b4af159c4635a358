package modscript

import (
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting/internal/bind/values"
)

// builtins finds the built-in components by name, because a replica has them from
// its server and without their Go types.
type builtins struct {
	version uint64 // one more than the world's when they were found

	agent, player, owner, team, health, position, velocity, input, aim builtin
}

// A builtin has a nil component while the world lacks it.
type builtin struct {
	component *ecs.Component
	fields    []*ecs.Field
}

func (h *Half) builtins() *builtins {
	b, w := &h.agents.builtins, h.config.World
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
		}
	}
	return b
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

// A row is a built-in component of one entity. It must not be held across a charge.
// Its methods count fields as builtins names them, and give zeros if it is not valid.
type row struct {
	ecs.Record
	fields []*ecs.Field
}

// row is not valid unless the player may read all of its fields. The entity must be seen.
func (h *Half) row(e ecs.Entity, b *builtin) row {
	if b.component == nil {
		return row{}
	}
	record := h.config.World.Get(e, b.component)
	for _, f := range b.fields {
		if !record.Valid() || f.Send != ecs.SendAll && !h.reads(e, b.component, f) {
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

// field reads a bool, a string or an entity. The kinds are a server's word, so they are checked.
func field[T any](r row, i int, kind ecs.Kind) (value T) {
	if r.Valid() && r.fields[i].Kind == kind && !r.fields[i].List {
		value = *ecs.At[T](r.Record, r.fields[i])
	}
	return value
}
