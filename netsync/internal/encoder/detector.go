package encoder

import (
	"slices"

	"github.com/tickwire/tickwire/ecs"
)

// A detector is the encoder in its role as the watcher's visitor. It keeps the tracks up to date.
type detector Encoder

// tracksOf returns the tracks that hold a component's values.
func (d *detector) tracksOf(c *ecs.Component) []*track {
	tracks := d.byComponent[c.ID()]
	if last := len(tracks) - 1; tracks[last].Overlay {
		return tracks[:last]
	}
	return tracks
}

func (d *detector) Removed(e ecs.Entity, c *ecs.Component, _ ecs.Record, from *ecs.Table) {
	for _, t := range d.tracksOf(c) {
		t.remove(e.Index())
		d.refsChanged = d.refsChanged || t.hasReferences()
	}
	if d.exact != nil {
		for _, t := range d.exact.tracks[c.ID()] {
			t.release(e.Index())
		}
	}
	(*Encoder)(d).restructure(e, from.Store())
}

func (d *detector) Added(e ecs.Entity, c *ecs.Component, now ecs.Record, in *ecs.Table) {
	for _, t := range d.tracksOf(c) {
		t.add(e.Index(), now, (*Encoder)(d).spaceOf(0))
		d.refsChanged = d.refsChanged || t.hasReferences()
	}
	(*Encoder)(d).restructure(e, in.Store())
}

func (d *detector) Changed(b ecs.Block) {
	space := (*Encoder)(d).spaceOf(b.Thread)
	for _, t := range d.tracksOf(b.Component) {
		t.advanceAll(b, space)
		for _, s := range t.series {
			d.refsChanged = d.refsChanged || s.IsReference() && s.changed.used
		}
	}
	if d.exact != nil {
		d.exact.changed(b, space)
	}
}

func (t *track) hasReferences() bool {
	return slices.ContainsFunc(t.series, func(s *seriesTrack) bool { return s.IsReference() })
}
