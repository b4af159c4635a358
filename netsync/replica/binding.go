package replica

import (
	"slices"
	"strings"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/netsync/internal/delta"
)

// A binding says where a channel's fields are in the world. A field is nil if the
// program's Go struct for the component has none of that name and type.
type binding struct {
	component       *ecs.Component
	add             []any // the argument with which World.Add adds the component
	blank           ecs.Record
	numbers, series []*ecs.Field
}

// adoptCatalog defines the keyframe's components in the world.
func (r *Replica) adoptCatalog() error {
	for _, schema := range r.catalog.Components {
		if _, unknown := r.world.Component(schema.Name()); unknown != nil {
			if _, err := r.world.Define(schema); err != nil {
				return err
			}
		} else if r.world.Redefine(schema) != nil {
			continue // the program's Go struct has other fields; those in common are filled
		}
	}
	r.shown, r.bindings = r.catalog, nil
	return nil
}

// bind brings the bindings up to date: the program may have registered a Go struct.
func (r *Replica) bind() error {
	if r.bindings != nil && r.boundVersion == r.world.SchemaVersion() {
		return nil
	}
	r.bindings, r.boundVersion = make([]binding, len(r.channels)), r.world.SchemaVersion()
	for i, channel := range r.channels {
		c, err := r.world.Component(r.catalog.Components[channel.Component].Name())
		if err != nil {
			return err
		}
		if r.bindings[i], err = newBinding(channel, c); err != nil {
			return err
		}
	}
	return nil
}

func newBinding(channel *delta.Channel, c *ecs.Component) (binding, error) {
	patch, err := c.Patch(nil)
	b := binding{component: c, add: []any{patch}, blank: c.Schema().New()}
	for _, n := range channel.Numbers {
		b.numbers = append(b.numbers, counterpart(c.Schema(), n.Field))
	}
	for _, s := range channel.Series {
		b.series = append(b.series, counterpart(c.Schema(), s.Field))
	}
	return b, err
}

func counterpart(local *ecs.Schema, sent *ecs.Field) *ecs.Field {
	fields := local.Fields()
	i := slices.IndexFunc(fields, func(f *ecs.Field) bool {
		return strings.EqualFold(f.Name, sent.Name) && f.Kind == sent.Kind && f.List == sent.List
	})
	if i < 0 {
		return nil
	}
	return fields[i]
}
