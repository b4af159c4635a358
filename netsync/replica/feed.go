package replica

// This file and group.go read the layout that is described at the top of the encoder's section.go.

import (
	"cmp"
	"slices"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/netsync/internal/delta"
)

// A feed is the client's copy of one of the encoder's feeds: a set of entities in slots, with their
// values.
type feed struct {
	number  uint32
	roster  []member
	origins []origin
	groups  []*group // in order of channel
	bytes   int      // what the feed has charged to the budget
	sum     delta.KeptChecksum

	// These are the changes that the last frame brought.
	hasChanges bool
	left       []member
	entered    int // how many members at the end of roster are new
}

type member struct {
	entity ecs.Entity
	origin uint32
	guest  bool // Another feed holds the entity, and this feed only adds channels to it.
}

type origin struct{ store, asset string }

// A decoder reads one section into its feed.
type decoder struct {
	*delta.Reader
	*workspace
	feed    *feed
	updater *Updater
}

type workspace struct {
	rows, column []uint32
	baselines    []*delta.Baseline
	sequence     delta.Sequence
}

func (d *decoder) readFeed() {
	f := d.feed
	f.hasChanges, f.sum = true, delta.KeptChecksum{}
	if d.Flag() {
		d.rows = d.Rows(d.rows, len(f.roster))
		for _, slot := range d.rows {
			f.left = append(f.left, f.roster[slot])
		}
		f.roster = delta.Vacate(f.roster, d.rows)
		d.charge(-len(d.rows), memberBytes)
		d.readEntrants()
	}
	for next := 0; d.Err() == nil && d.Flag(); {
		number := d.Count(len(d.updater.channels))
		if number < next || number == len(d.updater.channels) {
			d.Fail("channel %d is unknown or out of order", number)
			return
		}
		d.readGroup(d.group(d.updater.channels[number]))
		next = number + 1
	}
}

func (d *decoder) readEntrants() {
	f, n := d.feed, d.Count(d.updater.catalog.MaxEntities)
	if !d.charge(n, memberBytes) {
		return
	}
	f.roster, f.entered = slices.Grow(f.roster, n)[:len(f.roster)+n], n
	entrants := f.roster[len(f.roster)-n:]
	for i, index := range d.gaps(n) {
		if index == 0 || int64(index) > int64(min(maxIndex, 2*d.updater.catalog.MaxEntities, d.updater.budget.limit/indexBytes)) {
			d.Fail("the entity index %d is out of range", index)
		}
		entrants[i].entity = ecs.Entity(index)
	}
	for i, generation := range d.numbers(n) {
		if generation > maxGeneration {
			d.Fail("the generation %d is out of range", generation)
		}
		entrants[i].entity = ecs.MakeEntity(entrants[i].entity.Index(), generation)
	}
	for i, number := range d.numbers(n) {
		entrants[i].origin = number
	}
	for i, guest := range d.numbers(n) {
		entrants[i].guest = guest != 0
	}
	d.readOrigins()
	if slices.ContainsFunc(entrants, func(m member) bool { return int64(m.origin) >= int64(len(f.origins)) }) {
		d.Fail("an entity has an unknown origin")
	}
}

// readOrigins reads the new origins. It defines their assets at once, so that a commit cannot fail
// on a bad asset name.
func (d *decoder) readOrigins() {
	for range d.Items() {
		o := origin{d.Text(), d.Text()}
		if !d.charge(1, recordBytes+len(o.store)+len(o.asset)) {
			return
		}
		if _, err := d.updater.committer.asset(o.asset); err != nil {
			d.Fail("%v", err)
		}
		d.feed.origins = append(d.feed.origins, o)
	}
}

// numbers reads a column. The result is valid until the next column is read.
func (d *decoder) numbers(n int) []uint32 {
	d.column = d.Column(d.column, n)
	return d.column
}

// gaps reads a column of numbers that mostly count up by one.
func (d *decoder) gaps(n int) []uint32 {
	values, next := d.numbers(n), uint32(0)
	for i, gap := range values {
		values[i] = next + uint32(delta.Unzigzag(gap))
		next = values[i] + 1
	}
	return values
}

func (d *decoder) group(channel *delta.Channel) *group {
	f := d.feed
	at, found := slices.BinarySearchFunc(f.groups, channel.Number, func(g *group, number int) int { return cmp.Compare(g.Number, number) })
	if !found {
		d.charge(1+channel.Lanes+len(channel.Series), recordBytes)
		f.groups = slices.Insert(f.groups, at, newGroup(channel))
	}
	return f.groups[at]
}

func (f *feed) forgetChanges() {
	if f.hasChanges {
		f.hasChanges, f.left, f.entered = false, f.left[:0], 0
		for _, g := range f.groups {
			g.forgetChanges()
		}
	}
}

// close records every member as having left the feed.
func (f *feed) close() {
	f.hasChanges, f.left = true, f.roster
	for _, g := range f.groups {
		g.left = g.entities
	}
}

// replay records every member as having just entered the feed.
func (f *feed) replay() {
	f.forgetChanges()
	f.hasChanges, f.entered = true, len(f.roster)
	for _, g := range f.groups {
		g.joined = len(g.entities)
	}
}

func (f *feed) checksum(tick uint64) uint32 {
	cycle := delta.CycleOf(len(f.roster))
	for _, g := range f.groups {
		cycle = cycle.With(len(g.entities))
	}
	return f.sum.Get(tick, cycle, func() uint32 { return f.hash(tick) })
}

func (f *feed) hash(tick uint64) uint32 {
	var sum delta.Checksum
	first, end := delta.ChecksumWindow(tick, len(f.roster))
	for _, m := range f.roster[first:end] {
		sum.Add(uint64(m.entity))
	}
	for _, g := range f.groups {
		first, end := delta.ChecksumWindow(tick, len(g.entities))
		for slot := first; slot < end; slot++ {
			sum.Add(uint64(g.Number)<<32 | uint64(g.entities[slot].Index()))
			for _, lane := range g.lanes {
				sum.AddCell(lane[slot])
			}
			for _, series := range g.series {
				sum.AddSequence(&series[slot])
			}
		}
	}
	return uint32(sum)
}
