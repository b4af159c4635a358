package replica

import (
	"errors"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/space"
)

// Replica is a client's copy of the world. Only its [Updater] changes it. It is not safe for
// concurrent use.
type Replica struct {
	world     *ecs.World
	maps      *space.Maps
	indexes   map[space.Plane]*space.Index
	tick      uint64
	epoch     uint64
	private   map[privateFields]bool // the owner and team fields that the server has sent
	listeners []*listener
	catalog   *wire.Catalog // from the keyframe that the world was built from
}

// privateFields names one entity's fields in an owner or team channel.
type privateFields struct {
	entity    ecs.Entity
	component *ecs.Component
	audience  ecs.Audience
}

// World returns the replica's objects, which are for reading. A Go struct can be
// used for any component, at any time, as ecs.Register describes. A field that was
// not sent is zero.
func (r *Replica) World() *ecs.World { return r.world }

// Maps gives read access to the part of the tile map that the player sees.
func (r *Replica) Maps() *space.Maps { return r.maps }

// Index answers what is near and what a ray meets, among the objects and tiles that the player sees. plane is the
// game's. Index fails until the first tick has arrived, and if the program has its own struct for Position or Collider.
func (r *Replica) Index(plane space.Plane) (*space.Index, error) {
	if r.indexes[plane] == nil {
		if !ecs.Adopt[components.Position](r.world) || !ecs.Adopt[components.Collider](r.world) {
			return nil, errors.New("an index needs components.Position and components.Collider, " +
				"but the server has not sent them yet, or other Go types stand for them")
		}
		r.indexes[plane] = space.NewIndex(r.maps, plane, ecs.NewMap[components.Position](r.world), ecs.NewMap[components.Collider](r.world))
	}
	return r.indexes[plane], nil
}

// Tick returns the server's tick that the world shows.
func (r *Replica) Tick() uint64 { return r.tick }

// Epoch returns a number that changes when the room starts over or goes back to a save, as after a
// crash. An id may then mean another entity than before.
func (r *Replica) Epoch() uint64 { return r.epoch }

// Sent reports whether the server has sent a field of an entity's component.
func (r *Replica) Sent(e ecs.Entity, c *ecs.Component, f *ecs.Field) bool {
	return r.world.Has(e, c) && (f.Send == ecs.SendAll || r.private[privateFields{e, c, f.Send}])
}
