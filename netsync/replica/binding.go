package replica

import (
	"slices"
	"strings"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/netsync/internal/delta"
)

// A binding says where a channel's fields are in the world. A field is nil if the program's Go
// struct for the component has no field of that name and type.
type binding struct {
	component       *ecs.Component
	add             []any // the argument with which World.Add adds the component
	blank           ecs.Record
	numbers, series []*ecs.Field
}

// adoptCatalog defines the keyframe's components in the world.
func (w *committer) adoptCatalog(catalog *wire.Catalog, channels []*delta.Channel) error {
	for _, schema := range catalog.Components {
		if _, unknown := w.world.Component(schema.Name()); unknown != nil {
			if _, err := w.world.Define(schema); err != nil {
				return err
			}
		} else if w.world.Redefine(schema) != nil {
			continue // The program's Go struct has other fields. The fields in common are filled.
		}
	}
	w.catalog, w.channels, w.bindings = catalog, channels, nil
	return nil
}

// bind rebuilds the bindings if a schema has changed, as it does when the program registers a Go struct.
func (w *committer) bind() error {
	if w.bindings != nil && w.boundVersion == w.world.SchemaVersion() {
		return nil
	}
	w.bindings, w.boundVersion = make([]binding, len(w.channels)), w.world.SchemaVersion()
	for i, channel := range w.channels {
		c, err := w.world.Component(w.catalog.Components[channel.Component].Name())
		if err != nil {
			return err
		}
		if w.bindings[i], err = newBinding(channel, c); err != nil {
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
