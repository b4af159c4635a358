package netsync

import (
	"bytes"
	"math"

	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/netsync/internal/encoder"
	"github.com/tickwire/tickwire/systems"
)

// followSchemas starts every client over when the components, the commands or the assets' names have changed.
func (r *Replicator) followSchemas() {
	world := r.room.World()
	isOutdated := r.encoder == nil || r.encoder.HasStaleNames() || r.schemaVersion != world.SchemaVersion()
	if !isOutdated && r.rulesVersion == r.room.RulesVersion() {
		return
	}
	if isOutdated {
		r.encoder = encoder.New(world, r.room.Views())
	}
	r.schemaVersion, r.rulesVersion = world.SchemaVersion(), r.room.RulesVersion()
	catalog := wire.Catalog{MaxEntities: world.MaxEntities(), Components: r.encoder.Schemas(), Commands: playerCommands(r.room)}.Block()
	if isOutdated || !bytes.Equal(catalog, r.catalog) {
		for _, s := range r.sessions {
			s.viewer = nil
		}
	}
	r.catalog = catalog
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
