package visibility

import (
	"slices"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/systems/internal/grid"
)

// facts is what an update has found out about an object that may be personal to someone.
type facts struct {
	entity ecs.Entity
	owner  *View
	team   *team
	// A rebuild marks objects with a stamp, instead of using a map: the
	// pass's stamp if the object was in the old set, and one more once it is in the new.
	mark   uint64
	layer  uint32
	before Access // in the old set
	to     components.Recipients
	ruled  bool
	ranged bool
}

// A team exists while it has players.
type team struct {
	members int
	shared  []ecs.Entity // what its members may see at any distance
	sight   sight
}

// updatePersonal rebuilds the views that are stale. In the others only distance has
// made a difference, so they follow their sights.
func (v *Views) updatePersonal() {
	v.formTeams()
	if len(v.views) == 0 {
		return
	}
	v.offered = v.offered[:0]
	v.grid.Reset()
	for table := range v.replicated.Tables() {
		if t := v.factsOf(table.Table); !t.neutral {
			v.gather(table.Table, t)
		} else if t.placed {
			v.placeNeutral(table.Table)
		}
	}
	if v.sight {
		v.look()
	}
	v.newcomers = false
	for _, view := range v.views {
		if v.stale || view.stale {
			v.rebuild(view)
		} else {
			v.follow(view)
		}
		view.stale = false
		if v.sight && !view.idle {
			sightOf(view, nil).consult(view)
		}
	}
	for _, s := range v.sights {
		v.forgetUnseen(s)
	}
}

func (v *Views) formTeams() {
	for _, t := range v.teams {
		t.members, t.shared, t.sight.eyes = 0, t.shared[:0], t.sight.eyes[:0]
	}
	for _, view := range v.views {
		view.team, view.owned, view.sight.eyes = nil, view.owned[:0], view.sight.eyes[:0]
		if member := v.builtins.Team.Get(view.player); member != nil {
			if v.teams[member.ID] == nil {
				v.teams[member.ID] = &team{}
			}
			view.team = v.teams[member.ID]
			view.team.members++
		}
	}
	for id, t := range v.teams {
		if t.members == 0 {
			delete(v.teams, id)
		}
	}
}

// teamsHaveChanged covers players without a NetComponent, which the classifier does not see.
func (v *Views) teamsHaveChanged() bool {
	v.turncoats = v.turncoats[:0]
	for _, watcher := range v.members {
		watcher.Look(&v.turncoats)
	}
	return slices.ContainsFunc(v.turncoats, func(e ecs.Entity) bool { return v.byPlayer[e] != nil })
}

// allegiance reads whose the objects of one table are.
type allegiance struct {
	views    *Views
	entities []ecs.Entity
	players  bool
	owners   []components.Owner
	teams    []components.Team
}

func (v *Views) allegianceOf(table *ecs.Table) allegiance {
	b := v.builtins
	return allegiance{v, table.Entities(), table.Has(b.Player.Component()), b.Owner.Column(table), b.Team.Column(table)}
}

func (a *allegiance) of(row int) (owner *View, t *team) {
	if a.players {
		owner = a.views.byPlayer[a.entities[row]]
	} else if a.owners != nil {
		owner = a.views.byPlayer[a.owners[row].Player]
	}
	if a.teams != nil {
		return owner, a.views.teams[a.teams[row].ID]
	}
	if owner != nil {
		t = owner.currentTeam()
	}
	return owner, t
}

// gather offers each object of a table to those for whom it may be personal.
func (v *Views) gather(table *ecs.Table, t *tableFacts) {
	whose := v.allegianceOf(table)
	nets, positions := v.builtins.Net.Column(table), v.builtins.Position.Column(table)
	for row, e := range table.Entities() {
		net := nets[row]
		common := v.isCommon(e, t, net)
		if common && t.private == 0 {
			continue
		}
		f, isNew := v.note(e, t, net)
		f.owner, f.team = whose.of(row)
		if isNew {
			v.noteComingOrGoing(f)
		}
		if f.owner != nil && !f.owner.idle {
			f.owner.owned = append(f.owner.owned, e)
		}
		switch {
		case f.ranged:
			p := positions[row]
			v.grid.Add(grid.Point{Entity: e, X: p.X, Y: p.Y, Z: p.Z})
		case !common && net.To == components.ToAll:
			v.offered = append(v.offered, e)
		case f.team != nil && (net.To == components.ToTeam || common && t.private.Reads(ecs.SendTeam)):
			f.team.shared = append(f.team.shared, e)
		}
	}
}

// note writes down all facts of an object but whose it is.
func (v *Views) note(e ecs.Entity, t *tableFacts, net components.NetComponent) (f *facts, isNew bool) {
	if more := int(e.Index()) + 1 - len(v.facts); more > 0 {
		v.facts = append(v.facts, make([]facts, more)...)
	}
	f = &v.facts[e.Index()]
	if isNew = f.entity != e; isNew {
		v.newcomers = true
	}
	f.entity, f.layer, f.to, f.ruled, f.ranged = e, t.layer, net.To, t.ruled, t.isRanged(net)
	return f, isNew
}

// noteSuspect makes stale the views that a change to e may affect. An object without
// facts is in no view yet.
func (v *Views) noteSuspect(e ecs.Entity) {
	switch i := int(e.Index()); {
	case i >= len(v.facts) || v.facts[i].entity != e:
	case v.world.Alive(e):
		v.stale = true
	default:
		v.noteComingOrGoing(&v.facts[i])
	}
}

// noteComingOrGoing leaves a ranged object to the sights, but for its owner, who
// sees it at any distance.
func (v *Views) noteComingOrGoing(f *facts) {
	if !f.ranged {
		v.stale = true
	} else if f.owner != nil {
		f.owner.stale = true
	}
}
