package visibility

import (
	"slices"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/scratch"
	"github.com/tickwire/tickwire/space/grid"
)

// facts is what an update has found out about an object that may be personal to someone.
type facts struct {
	entity ecs.Entity
	owner  *View
	team   *team
	// mark lets a rebuild keep two sets without maps. It equals the rebuild's stamp if the object
	// was in the view before, and is one more once the object is known to stay or enter.
	mark   uint64
	layer  uint32
	before Access // the view's access before the rebuild
	to     components.Recipients
	ruled  bool
	ranged bool
	chunk  bool // The object is a ranged chunk of the map.
}

// A team is the players with one Team id. It exists only while it has players.
type team struct {
	members int
	shared  []ecs.Entity // the objects that the members may see at any distance
	sight   sight
}

// updatePersonal rebuilds the views that are stale. For the other views only distances have changed, so it just
// adds and removes the objects that have entered or left their sight.
func (v *Views) updatePersonal() {
	v.formTeams()
	if len(v.views) == 0 {
		return
	}
	v.offered = v.offered[:0]
	v.grid.Reset()
	for table := range v.replicated.Tables() {
		if t := v.factsOf(table); !t.neutral {
			v.gather(table, t)
		} else if t.placed && !t.chunks {
			v.placeNeutral(table)
		}
	}
	if v.config.Sight {
		v.updateSights()
	}
	v.hasNewObjects = false
	for _, view := range v.views {
		if v.stale || view.stale {
			v.rebuild(view)
		} else {
			v.follow(view)
		}
		view.stale = false
		if v.config.Sight && !view.idle {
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
		if member := v.builtins.Team.Peek(view.player); member != nil {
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

// teamsHaveChanged reports whether a player's Team has changed. The classifier misses that for a
// player without a NetComponent.
func (v *Views) teamsHaveChanged() bool {
	v.teamChanges = v.teamChanges[:0]
	for _, watcher := range v.members {
		watcher.Look(&v.teamChanges)
	}
	return slices.ContainsFunc(v.teamChanges, func(e ecs.Entity) bool { return v.byPlayer[e] != nil })
}

// ownership reads the owner and the team of each object in one table.
type ownership struct {
	views    *Views
	entities []ecs.Entity
	players  bool
	owners   []components.Owner
	teams    []components.Team
}

func (v *Views) ownershipOf(table *ecs.Table) ownership {
	b := v.builtins
	return ownership{v, table.Entities(), table.Has(b.Player.Component()), b.Owner.PeekColumn(table), b.Team.PeekColumn(table)}
}

func (a *ownership) of(row int) (owner *View, t *team) {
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

// gather adds each object of a table to the candidates of the views for which the object may be
// personal.
func (v *Views) gather(table *ecs.Table, t *tableFacts) {
	owners := v.ownershipOf(table)
	nets, positions := v.builtins.Net.PeekColumn(table), v.builtins.Position.PeekColumn(table)
	for row, e := range table.Entities() {
		net := nets[row]
		common := v.isCommon(e, t, net)
		if common && t.private == 0 {
			continue
		}
		f, isNew := v.note(e, t, net)
		f.owner, f.team = owners.of(row)
		if isNew {
			v.noteSpawnOrDespawn(f)
		}
		if f.owner != nil && !f.owner.idle {
			f.owner.owned = append(f.owner.owned, e)
		}
		switch {
		case f.chunk: // The sights find it in the map.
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

// note records all facts of an object except its owner and its team.
func (v *Views) note(e ecs.Entity, t *tableFacts, net components.NetComponent) (f *facts, isNew bool) {
	scratch.Extend(&v.facts, int(e.Index())+1)
	f = &v.facts[e.Index()]
	if isNew = f.entity != e; isNew {
		v.hasNewObjects = true
	}
	f.entity, f.layer, f.to, f.ruled, f.ranged = e, t.layer, net.To, t.ruled, t.isRanged(net)
	f.chunk = f.ranged && t.chunks
	return f, isNew
}

// noteSuspect marks as stale the views that a change to e may affect. An object without facts is in
// no view yet.
func (v *Views) noteSuspect(e ecs.Entity) {
	switch i := int(e.Index()); {
	case i >= len(v.facts) || v.facts[i].entity != e:
	case v.world.Alive(e):
		v.stale = true
		v.facts[i].chunk = false // If the object is still a ranged chunk, it is noted again.
	default:
		v.noteSpawnOrDespawn(&v.facts[i])
	}
}

// noteSpawnOrDespawn marks views as stale for an object that has appeared or gone. The sights find a
// ranged object by themselves, so only its owner, who sees it at any distance, needs a rebuild.
func (v *Views) noteSpawnOrDespawn(f *facts) {
	if !f.ranged {
		v.stale = true
	} else if f.owner != nil {
		f.owner.stale = true
	}
}
