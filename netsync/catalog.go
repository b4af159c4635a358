package netsync

import (
	"bytes"
	"math"

	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/netsync/internal/encoder"
	"github.com/tickwire/tickwire/systems"
)

// followSchemas gives every client a keyframe when the components, the commands or the assets' names have changed.
func (out *Sender) followSchemas() {
	world := out.room.World()
	isOutdated := out.encoder == nil || out.encoder.HasStaleNames() || out.schemaVersion != world.SchemaVersion()
	if !isOutdated && out.rulesVersion == out.room.RulesVersion() {
		return
	}
	if isOutdated {
		out.encoder = encoder.New(world, out.room.Views())
	}
	out.schemaVersion, out.rulesVersion = world.SchemaVersion(), out.room.RulesVersion()
	catalog := wire.Catalog{MaxEntities: world.MaxEntities(), Components: out.encoder.Schemas(), Commands: playerCommands(out.room)}.Block()
	if isOutdated || !bytes.Equal(catalog, out.catalog) {
		for _, s := range out.sessions.list {
			s.viewer = nil
		}
	}
	out.catalog = catalog
}

func playerCommands(room *systems.Room) (specs []wire.CommandSpec) {
	for _, c := range room.Commands() {
		if c.From != systems.FromPlayer {
			continue
		}
		spec := wire.CommandSpec{Name: c.Name}
		for _, f := range c.Params.Fields() {
			check := c.Checks[f.Name]
			spec.Params = append(spec.Params, wire.ParamSpec{
				Field: *f, Min: bound(check.Min, -1), Max: bound(check.Max, 1),
				MaxLength: check.MaxLength, Owned: check.Owned, Optional: check.Optional || f.Default != nil,
			})
		}
		specs = append(specs, spec)
	}
	return specs
}

func bound(limit *float64, sign int) float64 {
	if limit == nil {
		return math.Inf(sign)
	}
	return *limit
}
