package replica

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/netsync/internal/delta"
)

// ErrChecksum means that the replica does not hold what the server believes it does.
var ErrChecksum = errors.New("the replica's checksum differs from the server's")

// Replica is a client's world. It is not safe for concurrent use.
type Replica struct {
	world  *ecs.World
	assets map[string]*ecs.Template
	tick   uint64 // of the world
	epoch  uint64

	// What the frames since the last keyframe have built.
	nextEpoch uint64
	catalog   *wire.Catalog
	channels  []*delta.Channel
	received  uint64  // the tick of the last frame
	feeds     []*feed // the shared ones in order of opening, then the personal one
	closed    []*feed // by this frame
	claims    claims
	state     state
	budget    budget

	described *wire.Catalog // that commands comes from
	commands  []Command

	committed
	batch     wire.Batch
	reader    delta.Reader
	space     workspace
	listeners []*listener
}

type state uint8

const (
	lost     state = iota // only a keyframe helps
	building              // the keyframe's view is not yet whole
	live
)

// New is for Tickwire's own packages. It returns an empty replica, which a server can
// make hold roughly maxBytes; 0 means 2 GiB.
func New(maxBytes int) *Replica {
	if maxBytes <= 0 {
		maxBytes = math.MaxInt32
	}
	return &Replica{
		world:     ecs.NewMirror(ecs.Config{MaxEntities: math.MaxInt32}),
		assets:    map[string]*ecs.Template{},
		budget:    budget{limit: maxBytes},
		batch:     wire.Batch{MaxUnpacked: maxBytes},
		committed: committed{private: map[privateFields]bool{}},
	}
}

// World returns the replica's objects, which are for reading. A Go struct can be
// used for any component, at any time, as ecs.Register describes. A field that was
// not sent is zero.
func (r *Replica) World() *ecs.World { return r.world }

// Tick returns the server's tick that the world shows.
func (r *Replica) Tick() uint64 { return r.tick }

// Epoch changes when the room starts over or loses some of its past, as after a
// crash. Ids may then mean new things.
func (r *Replica) Epoch() uint64 { return r.epoch }

// Sent reports whether the server has sent a field of an entity's component.
func (r *Replica) Sent(e ecs.Entity, c *ecs.Component, f *ecs.Field) bool {
	return r.world.Has(e, c) && (f.Send == ecs.SendAll || r.private[privateFields{e, c, f.Send}])
}

// Apply is for Tickwire's own packages.
// It takes in a keyframe or a batch, and then runs the handlers. After an error
// the world is as it was, and stays so until the next keyframe; the report is still
// good, unless its Tick is 0.
func (r *Replica) Apply(frame []byte) (wire.Report, error) {
	b := &r.batch
	r.received++ // even a damaged frame stands for a tick, which the server waits to hear of
	if err := b.Parse(frame); err != nil {
		r.state = lost
		return wire.Report{}, err
	}
	if b.Catalog != nil {
		r.startOver()
	}
	err := r.advance()
	if err != nil {
		r.state = lost
		err = fmt.Errorf("tick %d: %w", r.received, err)
	}
	if r.state == live {
		r.tick, r.epoch = r.received, r.nextEpoch
		r.tellListeners()
	}
	return wire.Report{
		Tick: r.received, Current: r.state == live, Keyframe: b.Catalog != nil, Verified: b.HasChecksum && r.state != lost,
		WantsAck: b.WantsAck, Commands: b.Commands, Refusals: b.Refusals, Notifications: b.Notifications, Dropped: b.Dropped,
	}, err
}

func (r *Replica) startOver() {
	b := &r.batch
	r.catalog, r.channels = b.Catalog, delta.Channels(b.Catalog.Components)
	r.received, r.nextEpoch, r.state = b.Tick, b.Epoch, building
	r.feeds, r.claims, r.budget.used = []*feed{{}}, r.claims[:0], 0
}

func (r *Replica) advance() error {
	if r.state == lost {
		return nil
	}
	r.closed = nil
	for _, f := range r.feeds {
		f.forgetNews()
	}
	for _, section := range r.batch.Sections {
		if err := r.decode(section); err != nil {
			return err
		}
	}
	if err := r.claims.settle(r.closed, r.feeds); err != nil {
		return err
	}
	if r.batch.HasChecksum && r.batch.Checksum != r.checksum() {
		return ErrChecksum
	}
	switch {
	case r.batch.Partial:
		r.state = building
		return nil
	case r.state == building:
		r.state = live
		return r.rebuild()
	}
	return r.commit()
}

func (r *Replica) decode(section wire.Section) error {
	at := slices.IndexFunc(r.feeds, func(f *feed) bool { return f.number == section.Feed })
	opens := section.Kind == wire.SectionOpen
	if opens != (at < 0) || !opens && r.feeds[at].hasNews || section.Feed == 0 && section.Kind == wire.SectionClose {
		return fmt.Errorf("%w: it has an unexpected section for feed %d", wire.ErrMalformed, section.Feed)
	}
	if section.Kind == wire.SectionClose {
		f := r.feeds[at]
		f.close()
		r.budget.used -= f.bytes
		r.feeds, r.closed = slices.Delete(r.feeds, at, at+1), append(r.closed, f)
		return nil
	}
	if opens {
		at = len(r.feeds) - 1
		r.feeds = slices.Insert(r.feeds, at, &feed{number: section.Feed})
	}
	r.reader.Start(section.Body)
	d := decoder{Reader: &r.reader, workspace: &r.space, feed: r.feeds[at], replica: r}
	if opens {
		d.charge(1, recordBytes)
	}
	d.readFeed()
	return r.reader.Finish()
}

func (r *Replica) checksum() (sum uint32) {
	for _, f := range r.feeds {
		sum += f.checksum(r.received)
	}
	return sum
}
