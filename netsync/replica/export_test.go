package replica

import (
	"fmt"
	"slices"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/netsync/internal/delta"
)

// Decoded lists all that the frames have put into the feeds, with names for ids and in an
// order that does not depend on slots.
func (u *Updater) Decoded(name func(ecs.Entity) string) (lines []string) {
	for _, f := range u.feeds {
		add := func(parts ...any) { lines = append(lines, fmt.Sprintln("feed", f.number, parts)) }
		for _, o := range f.origins {
			add("origin", o)
		}
		for _, m := range f.roster {
			add("member", name(m.entity), f.origins[m.origin], m.guest)
		}
		for _, g := range f.groups {
			add("channel", g.Number)
			for number, baseline := range g.baselines {
				add("baseline", g.Number, f.origins[number], *baseline)
			}
			for slot, e := range g.entities {
				add("values", g.Number, name(e), g.decoded(slot, name))
			}
		}
	}
	slices.Sort(lines)
	return lines
}

func (g *group) decoded(slot int, name func(ecs.Entity) string) (values []any) {
	for _, lane := range g.lanes {
		values = append(values, delta.Cell{Value: lane[slot].Value, Step: lane[slot].State()})
	}
	for i, series := range g.series {
		if !g.Series[i].IsReference() {
			values = append(values, series[slot])
			continue
		}
		var targets []string
		for _, word := range series[slot].Words {
			targets = append(targets, name(ecs.Entity(word)))
		}
		values = append(values, targets)
	}
	return values
}
