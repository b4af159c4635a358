package delta

import (
	"slices"

	"github.com/tickwire/tickwire/ecs"
)

// Channel is the fields of one component that have one audience. An entity joins
// and leaves each channel by itself, so that a field can be revealed or withdrawn.
//
// Every component has a public channel, even if no field is public: an entity has the component
// exactly while it is in that channel.
type Channel struct {
	Number    int
	Component int // the component's index in the catalog
	Audience  ecs.Audience
	// Overlay marks a second channel for a public channel's references. A feed that many clients
	// share has null for a target that only some of them see. The overlay, in a client's personal
	// feed, fills in the targets that this client sees.
	Overlay bool
	// ExactOf is set for an exact channel, which holds this other channel's rounded fields again, without rounding.
	ExactOf *Channel

	Numbers []Number
	Lanes   int
	Series  []Series
}

// IsPublic reports whether being in the channel means having its component.
func (c *Channel) IsPublic() bool { return c.Audience == ecs.SendAll && !c.Overlay && c.ExactOf == nil }

// Channels numbers the channels of a catalog. Each component in turn gets its public channel, and
// then its owner, team and overlay channels, if those have fields. The exact channels follow them all.
func Channels(components []*ecs.Schema) (channels []*Channel) {
	for i, schema := range components {
		public := channelOf(schema, ecs.SendAll)
		overlay := &Channel{Overlay: true, Series: slices.DeleteFunc(slices.Clone(public.Series), func(s Series) bool { return !s.IsReference() })}
		for _, c := range []*Channel{public, channelOf(schema, ecs.SendOwner), channelOf(schema, ecs.SendTeam), overlay} {
			if c == public || c.Lanes+len(c.Series) > 0 {
				c.Number, c.Component = len(channels), i
				channels = append(channels, c)
			}
		}
	}
	for _, rounded := range channels {
		if c := exactChannel(rounded); c.Lanes+len(c.Series) > 0 {
			c.Number = len(channels)
			channels = append(channels, c)
		}
	}
	return channels
}

func exactChannel(rounded *Channel) *Channel {
	c := &Channel{Component: rounded.Component, Audience: rounded.Audience, ExactOf: rounded}
	for _, n := range rounded.Numbers {
		if n.precision > 0 {
			c.Numbers, c.Lanes = append(c.Numbers, Number{Field: n.Field, Lane: c.Lanes}), c.Lanes+n.Lanes()
		}
	}
	for _, s := range rounded.Series {
		if s.precision > 0 {
			c.Series = append(c.Series, Series{Field: s.Field})
		}
	}
	return c
}

func channelOf(schema *ecs.Schema, audience ecs.Audience) *Channel {
	c := &Channel{Audience: audience}
	for _, f := range schema.Fields() {
		switch {
		case f.Send != audience:
		case f.List || f.Kind == ecs.String || f.Kind == ecs.Ref:
			c.Series = append(c.Series, Series{f, scaleOf(f)})
		default:
			n := Number{f, c.Lanes, scaleOf(f)}
			c.Numbers, c.Lanes = append(c.Numbers, n), c.Lanes+n.Lanes()
		}
	}
	return c
}

// IsReference reports whether the field holds entities, which each client sees differently.
func (s *Series) IsReference() bool { return s.Field.Kind == ecs.Ref }

// Baseline is an asset's values in one channel. When an entity joins the channel, only its
// differences from the baseline are sent.
type Baseline struct {
	Cells     []Cell
	Sequences []Sequence
}

// NewBaseline returns the baseline for a component's value. References start empty.
func (c *Channel) NewBaseline(value ecs.Record) *Baseline {
	b := &Baseline{make([]Cell, c.Lanes), make([]Sequence, len(c.Series))}
	for i := range c.Numbers {
		c.Numbers[i].Load(b.Cells, value)
	}
	for i := range c.Series {
		if s := &c.Series[i]; !s.IsReference() {
			s.Load(&b.Sequences[i], value)
		}
	}
	return b
}

// Baseline writes each lane's value as a zigzag Number, and each sequence as an edit of the empty
// sequence.
func (w *Writer) Baseline(c *Channel, b *Baseline) {
	for _, cell := range b.Cells {
		w.Number(uint64(Zigzag(cell.Value)))
	}
	var edit Edit
	for i := range c.Series {
		c.Series[i].Diff(&edit, &Sequence{}, &b.Sequences[i])
		w.Edit(&c.Series[i], &edit)
	}
}

// Baseline reads a baseline.
func (r *Reader) Baseline(c *Channel) *Baseline {
	b := &Baseline{make([]Cell, c.Lanes), make([]Sequence, len(c.Series))}
	for i := range b.Cells {
		b.Cells[i].Value = Unzigzag(uint32(r.Number()))
	}
	for i := range c.Series {
		r.Edit(&c.Series[i], &b.Sequences[i], &Sequence{})
	}
	return b
}
