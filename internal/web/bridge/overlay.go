package bridge

import (
	"bytes"
	"slices"

	"github.com/tickwire/tickwire/client/shown"
	"github.com/tickwire/tickwire/ecs"
)

// Overlay tells a page how a view differs from the page's own playback of the replica. js/src/overlay.js reads it.
// The zero value is for a page that knows nothing yet.
type Overlay struct {
	tape    Tape
	scratch Tape
	version uint64
	// known has the objects that the page has been given, with each component's encoded fields by its name.
	known map[ecs.Entity]map[string][]byte
}

// Take returns what has changed since the last call. The bytes are valid until the next call.
//
// They begin with null if the cast is the same. Otherwise they begin with a list of the objects to hide, and a list of
// those to show: each an id, the confirmed id, a store and an asset. Then each changed component has an id, a name,
// and its fields or null.
func (o *Overlay) Take(view *shown.View) []byte {
	isRecast := view.Version() != o.version
	if o.version = view.Version(); isRecast {
		o.cast(view)
	} else {
		o.tape.Null()
	}
	for e, known := range o.known {
		table, row := view.World().Locate(e)
		if table == nil {
			continue
		}
		for _, c := range table.Components() {
			if isRecast || c.Name() == "Position" || c.Name() == "Shape" {
				o.update(view, e, c, table.Record(c, row))
			}
		}
		if len(known) > len(table.Components()) {
			o.removeAllBut(e, table.Components())
		}
	}
	return o.tape.Take()
}

func (o *Overlay) cast(view *shown.View) {
	hidden, changed := view.Differences()
	o.tape.Value(hidden)
	o.tape.List(len(changed))
	earlier := o.known
	o.known = make(map[ecs.Entity]map[string][]byte, len(changed))
	for _, e := range changed {
		if o.known[e] = earlier[e]; o.known[e] == nil {
			o.known[e] = map[string][]byte{}
		}
		table, _ := view.World().Locate(e)
		o.tape.List(4)
		o.tape.Entity(e)
		o.tape.Entity(view.ConfirmedID(e))
		o.tape.Text(table.Store().Name())
		o.tape.Text(view.World().AssetOf(e).Name())
	}
}

// update adds a component's fields, unless the page has them.
func (o *Overlay) update(view *shown.View, e ecs.Entity, c *ecs.Component, record ecs.Record) {
	fields := c.Schema().Fields()
	o.scratch.Object(len(fields))
	for _, f := range fields {
		o.scratch.Text(f.Name)
		if !view.Sent(e, c, f) {
			o.scratch.Absent()
		} else if n, isNumber := record.Number(f); isNumber {
			o.scratch.Number(n)
		} else {
			o.scratch.Value(record.Get(f))
		}
	}
	if encoded, known := o.scratch.Take(), o.known[e][c.Name()]; !bytes.Equal(encoded, known) {
		o.known[e][c.Name()] = append(known[:0], encoded...)
		o.tape.Entity(e)
		o.tape.Text(c.Name())
		o.tape.data = append(o.tape.data, encoded...)
	}
}

func (o *Overlay) removeAllBut(e ecs.Entity, kept []*ecs.Component) {
	for name := range o.known[e] {
		if !slices.ContainsFunc(kept, func(c *ecs.Component) bool { return c.Name() == name }) {
			delete(o.known[e], name)
			o.tape.Entity(e)
			o.tape.Text(name)
			o.tape.Null()
		}
	}
}
