package replica

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/netsync/internal/delta"
	"github.com/tickwire/tickwire/space"
)

// ErrChecksum means that the replica does not hold what the server believes it does.
var ErrChecksum = errors.New("the replica's checksum differs from the server's")

// Updater applies a server's frames to a replica. The code that owns the connection keeps the
// updater, and hands only the [Replica] to the program. It is not safe for concurrent use.
type Updater struct {
	committer committer

	// The frames since the last keyframe have built this state.
	epoch    uint64
	catalog  *wire.Catalog
	channels []*delta.Channel
	tick     uint64  // the tick of the last frame
	feeds    []*feed // the shared feeds in order of opening, then the personal feed
	closed   []*feed // the feeds that the last frame closed
	indexes  usedIndexes
	state    state
	budget   budget

	batch  wire.Batch
	reader delta.Reader
	space  workspace
}

type state uint8

const (
	lost     state = iota // A frame was bad, or none has come yet. Only a keyframe can follow.
	building              // A keyframe has begun, and has not yet brought the whole view.
	live
)

// New returns an empty replica and its updater. maxBytes roughly limits the memory that a server can make them
// allocate; 0 means 2 GiB. Programs get their replica from package client instead.
func New(maxBytes int) (*Replica, *Updater) {
	if maxBytes <= 0 {
		maxBytes = math.MaxInt32
	}
	replica := &Replica{world: ecs.NewMirror(ecs.Config{MaxEntities: math.MaxInt32}), private: map[privateFields]bool{}, catalog: &wire.Catalog{}}
	replica.maps, replica.indexes = space.NewMaps(replica.world), map[space.Plane]*space.Index{}
	return replica, &Updater{
		committer: committer{Replica: replica, assets: map[string]*ecs.Template{}},
		budget:    budget{limit: maxBytes},
		batch:     wire.Batch{MaxUnpacked: maxBytes},
	}
}

// Apply applies a keyframe or a batch, and then runs the replica's handlers. After an error, the world is
// unchanged and stays so until the next keyframe. The report is valid even after an error, unless its Tick is 0.
func (u *Updater) Apply(frame []byte) (wire.Report, error) {
	b := &u.batch
	u.tick++ // Even a damaged frame stands for a tick, which the server expects to be acknowledged.
	if err := b.Parse(frame); err != nil {
		u.state = lost
		return wire.Report{}, err
	}
	if b.Catalog != nil {
		u.startOver()
	}
	err := u.advance()
	if err != nil {
		u.state = lost
		err = fmt.Errorf("tick %d: %w", u.tick, err)
	}
	if u.state == live {
		u.committer.publish(u.tick, u.epoch)
	}
	return wire.Report{
		Tick: u.tick, Current: u.state == live, Keyframe: b.Catalog != nil, Verified: b.HasChecksum && u.state != lost,
		Header: b.Header, Notifications: b.Notifications,
	}, err
}

// StartAfresh says that the next keyframe is of another room, whose ids mean other things. Once that keyframe is
// whole, the handlers first hear of the removal of everything, and then of what the new room has.
func (u *Updater) StartAfresh() { u.state, u.committer.isStale = lost, true }

// IsStale reports whether the replica still shows the room from before StartAfresh.
func (u *Updater) IsStale() bool { return u.committer.isStale }

// Catalog returns the catalog of the last keyframe.
func (u *Updater) Catalog() *wire.Catalog { return u.catalog }

func (u *Updater) startOver() {
	b := &u.batch
	u.catalog, u.channels = b.Catalog, delta.Channels(b.Catalog.Components)
	u.tick, u.epoch, u.state = b.Tick, b.Epoch, building
	u.feeds, u.indexes, u.budget.used = []*feed{{}}, u.indexes[:0], 0
}

func (u *Updater) advance() error {
	if u.state == lost {
		return nil
	}
	u.closed = nil
	for _, f := range u.feeds {
		f.forgetChanges()
	}
	for _, section := range u.batch.Sections {
		if err := u.decode(section); err != nil {
			return err
		}
	}
	if err := u.indexes.update(u.closed, u.feeds); err != nil {
		return err
	}
	if u.batch.HasChecksum && u.batch.Checksum != u.checksum() {
		return ErrChecksum
	}
	switch {
	case u.batch.Partial:
		u.state = building
		return nil
	case u.state == building:
		u.state = live
		return u.committer.rebuild(u.catalog, u.channels, u.feeds)
	}
	return u.committer.commit(u.closed, u.feeds)
}

func (u *Updater) decode(section wire.Section) error {
	at := slices.IndexFunc(u.feeds, func(f *feed) bool { return f.number == section.Feed })
	opens := section.Kind == wire.SectionOpen
	if opens != (at < 0) || !opens && u.feeds[at].hasChanges || section.Feed == 0 && section.Kind == wire.SectionClose {
		return fmt.Errorf("%w: it has an unexpected section for feed %d", wire.ErrMalformed, section.Feed)
	}
	if section.Kind == wire.SectionClose {
		f := u.feeds[at]
		f.close()
		u.budget.used -= f.bytes
		u.feeds, u.closed = slices.Delete(u.feeds, at, at+1), append(u.closed, f)
		return nil
	}
	if opens {
		at = len(u.feeds) - 1
		u.feeds = slices.Insert(u.feeds, at, &feed{number: section.Feed})
	}
	u.reader.Start(section.Body)
	d := decoder{Reader: &u.reader, workspace: &u.space, feed: u.feeds[at], updater: u}
	if opens {
		d.charge(1, recordBytes)
	}
	d.readFeed()
	return u.reader.Finish()
}

func (u *Updater) checksum() (sum uint32) {
	for _, f := range u.feeds {
		sum += f.checksum(u.tick)
	}
	return sum
}
