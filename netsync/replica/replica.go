package replica

import (
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/space"
)

// Replica is a client's copy of the world. Only its [Updater] changes it. It is not safe for
// concurrent use.
type Replica struct {
	world     *ecs.World
	maps      *space.Maps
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

// Tick returns the server's tick that the world shows.
func (r *Replica) Tick() uint64 { return r.tick }

// Epoch returns a number that changes when the room starts over or goes back to a save, as after a
// crash. An id may then mean another entity than before.
func (r *Replica) Epoch() uint64 { return r.epoch }

// Sent reports whether the server has sent a field of an entity's component.
func (r *Replica) Sent(e ecs.Entity, c *ecs.Component, f *ecs.Field) bool {
	return r.world.Has(e, c) && (f.Send == ecs.SendAll || r.private[privateFields{e, c, f.Send}])
}
