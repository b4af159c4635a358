package visibility

import (
	"cmp"
	"slices"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/scratch"
)

// View is what one player sees.
type View struct {
	views  *Views
	player ecs.Entity
	number uint64 // the view's place in the order of joining
	hidden []bool // by layer number
	idle   bool
	stale  bool // The view must be rebuilt, because more than distances has changed.

	entries []Entry
	places  map[ecs.Entity]place // where each entity is in entries
	changes []Entry

	// Each update fills these again.
	team  *team
	owned []ecs.Entity
	sight sight // used while the player has no team
}

// Entry is an object that is personal to a view.
type Entry struct {
	Entity ecs.Entity
	Access Access
}

type place struct {
	slot   int32
	access Access
}

// Access says how much of e the player may read.
func (v *View) Access(e ecs.Entity) Access {
	if at, isPersonal := v.places[e]; isPersonal {
		return at.access
	}
	if number := v.views.commonLayer(e); number != 0 && !v.hides(number) {
		return public
	}
	return 0
}

// Sees reports whether the player sees e.
func (v *View) Sees(e ecs.Entity) bool { return v.views.Public(e) || v.Access(e) != 0 }

// AssetOf returns the asset that the player is told e comes from, or nil.
func (v *View) AssetOf(e ecs.Entity) *ecs.Template { return v.views.AssetOf(e, v.Access(e)) }

// Personal lists the objects that the player sees and that are not common, and the common objects
// whose private fields the player may read. Do not change the slice.
func (v *View) Personal() []Entry { return v.entries }

// Changes lists the changes to Personal, oldest first. An object that has left
// the list has no Access.
func (v *View) Changes() []Entry { return v.changes }

// SetHidden hides a store from the player, or shows it again. Hiding covers the player's own objects
// in that store too.
func (v *View) SetHidden(store *ecs.Store, hidden bool) {
	if v.views.world.Frozen() {
		panic(ecs.ErrFrozen)
	}
	l := v.views.layer(store)
	if v.hides(l.number) == hidden {
		return
	}
	if j := v.views.world.Journal(); j.Recording() {
		ecs.Remember(j, &l.wasHidden)
		j.OnUndo(func() { v.SetHidden(store, !hidden) })
	}
	scratch.Extend(&v.hidden, int(l.number)+1)
	if v.hidden[l.number] = hidden; hidden {
		l.hiddenFrom++
		l.wasHidden = true
	} else {
		l.hiddenFrom--
	}
	v.views.version++
	v.views.stale = true
}

// Hidden reports whether a store is hidden from the player.
func (v *View) Hidden(store *ecs.Store) bool {
	if len(v.hidden) == 0 {
		return false
	}
	l := v.views.layerOf[store]
	return l != nil && v.hides(l.number)
}

// SetIdle excludes the view of a player who is away from updates, or includes it again. An idle view
// has no personal entries.
func (v *View) SetIdle(idle bool) {
	all := v.views
	i, isListed := slices.BinarySearchFunc(all.views, v, func(a, b *View) int { return cmp.Compare(a.number, b.number) })
	if idle && isListed {
		all.views = slices.Delete(all.views, i, i+1)
		all.idled = append(all.idled, v)
		for _, entry := range slices.Backward(v.entries) {
			v.set(entry.Entity, 0)
		}
		v.entries, v.places, v.owned, v.sight = nil, map[ecs.Entity]place{}, nil, sight{}
	} else if !idle && !isListed {
		all.views = slices.Insert(all.views, i, v)
	}
	v.idle, all.stale = idle, true
}

// currentTeam returns the player's team. For an idle view it looks the team up, since updates skip
// such a view.
func (v *View) currentTeam() *team {
	if !v.idle {
		return v.team
	}
	if member := v.views.builtins.Team.Peek(v.player); member != nil {
		return v.views.teams[member.ID]
	}
	return nil
}

func (v *View) hides(layer uint32) bool { return int(layer) < len(v.hidden) && v.hidden[layer] }
