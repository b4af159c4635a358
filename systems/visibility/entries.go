package visibility

import (
	"slices"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
)

// follow updates a view's entries for the objects that have entered or left its sight in the last scan.
func (v *Views) follow(view *View) {
	s := sightOf(view, nil)
	for _, e := range s.left {
		if f := &v.facts[e.Index()]; f.entity != e || f.owner != view {
			view.set(e, 0)
		}
	}
	for _, e := range s.seen[s.stayed:] {
		access := view.accessTo(&v.facts[e.Index()])
		if view.set(e, access); access == 0 {
			s.refuse(e)
		}
	}
}

// rebuild works out a view's entries again from all its candidates.
func (v *Views) rebuild(view *View) {
	v.stamp += 2
	was, is := v.stamp, v.stamp+1
	for _, entry := range view.entries {
		if f := &v.facts[entry.Entity.Index()]; f.entity == entry.Entity {
			f.mark, f.before = was, entry.Access
		}
	}
	for _, candidates := range view.candidates() {
		for _, e := range candidates {
			f := &v.facts[e.Index()]
			if f.mark == is {
				continue
			}
			access := view.accessTo(f)
			if access == 0 {
				if f.ranged {
					sightOf(view, nil).refuse(e)
				}
				continue
			}
			if f.mark != was || f.before != access {
				view.set(e, access)
			}
			f.mark = is
		}
	}
	for _, entry := range slices.Backward(view.entries) { // A removal moves only the last entry, so going backward is safe.
		if f := &v.facts[entry.Entity.Index()]; f.entity != entry.Entity || f.mark != is {
			view.set(entry.Entity, 0)
		}
	}
}

func (v *View) candidates() [4][]ecs.Entity {
	if v.team != nil {
		return [4][]ecs.Entity{v.owned, v.views.offered, v.team.sight.seen, v.team.shared}
	}
	return [4][]ecs.Entity{v.owned, v.views.offered, v.sight.seen}
}

// accessTo returns the player's access to an object, by every rule except distance.
func (v *View) accessTo(f *facts) Access {
	access := public
	if f.owner == v {
		access = owner
	} else if f.team != nil && f.team == v.team {
		access = teammate
	}
	addressed := f.to == components.ToAll || access == owner || access == teammate && f.to == components.ToTeam
	if !addressed || v.hides(f.layer) || f.ruled && !v.views.rulesAllow(v.player, f.entity) {
		return 0
	}
	return access
}

func (v *Views) rulesAllow(player, object ecs.Entity) bool {
	for _, r := range v.rules {
		if v.world.Has(object, r.component) && !r.allows(player, object) {
			return false
		}
	}
	return true
}

// set adds, changes or removes an entry, and records the change if there is one.
func (v *View) set(e ecs.Entity, access Access) {
	old, entry := v.places[e], Entry{e, access}
	switch {
	case old.access == access:
		return
	case old.access == 0:
		v.places[e] = place{int32(len(v.entries)), access}
		v.entries = append(v.entries, entry)
	case access == 0:
		last := v.entries[len(v.entries)-1]
		v.entries[old.slot], v.places[last.Entity] = last, place{old.slot, last.Access}
		v.entries = v.entries[:len(v.entries)-1]
		delete(v.places, e)
	default:
		v.entries[old.slot], v.places[e] = entry, place{old.slot, access}
	}
	v.changes = append(v.changes, entry)
	v.views.version++
}
