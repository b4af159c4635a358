package dump

import (
	"encoding/json"
	"strings"

	"github.com/tickwire/tickwire/ecs"
)

// Excerpt says how much of an entity is printed. The zero value prints all.
type Excerpt struct {
	Sent  func(ecs.Entity, *ecs.Component, *ecs.Field) bool // reports whether a field is printed
	Sees  func(ecs.Entity) bool                             // a reference to an entity for which this is false is printed as null
	Asset func(ecs.Entity) *ecs.Template                    // returns the asset that is printed for an entity

	MaxItems     int // a longer list ends with a text that says how many more it has
	MaxTextBytes int // a longer string ends with "…"
}

// Entity returns a living entity in the form that Write gives it.
func Entity(world *ecs.World, e ecs.Entity, excerpt Excerpt) json.RawMessage {
	p := newPrinter(world, excerpt)
	p.entity(e)
	return p.out.Bytes()
}

func (x Excerpt) shorten(text string) string {
	if x.MaxTextBytes == 0 || len(text) <= x.MaxTextBytes {
		return text
	}
	return strings.ToValidUTF8(text[:x.MaxTextBytes], "") + "…"
}
