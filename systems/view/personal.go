package view

import (
	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/grid"
)

// facts is what an update has found out about an object that may be personal to someone.
type facts struct {
	entity ecs.Entity
	owner  *View
	team   *team
	// Set operations mark objects with a stamp, instead of using a map: the
	// pass's stamp if the object was in the old set, and one more once it is in the new.
	mark   uint64
	layer  uint32
	before Access // in the old set
	to     components.Recipients
	ruled  bool
}

// A team exists while it has players.
type team struct {
	members int
	shared  []ecs.Entity // what its members may see at any distance
	sight   sight
}

func (v *Views) updatePersonal() {
	v.formTeams()
	if len(v.views) == 0 {
		return
	}
	v.offered = v.offered[:0]
	v.grid.Reset()
	for table := range v.replicated.Tables() {
		v.gather(table.Table)
	}
	if v.sight {
		v.look()
	}
	for _, view := range v.views {
		v.rebuild(view)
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

// teamsHaveChanged covers players without a NetComponent, which the watcher does not see.
func (v *Views) teamsHaveChanged() bool {
	for _, view := range v.views {
		member := v.builtins.Team.Get(view.player)
		if (member == nil) != (view.team == nil) || member != nil && v.teams[member.ID] != view.team {
			return true
		}
	}
	return false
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

func (a *allegiance) isNobodys() bool { return !a.players && a.owners == nil && a.teams == nil }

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
		t = owner.team
	}
	return owner, t
}

// gather offers each object of a table to those for whom it may be personal.
func (v *Views) gather(table *ecs.Table) {
	t, whose := v.factsOf(table), v.allegianceOf(table)
	if whose.isNobodys() && !t.placed && !t.ruled {
		return
	}
	nets, positions := v.builtins.Net.Column(table), v.builtins.Position.Column(table)
	for row, e := range table.Entities() {
		net := nets[row]
		common := t.isCommon(net)
		if common && t.private == 0 {
			continue
		}
		f := v.factsFor(e)
		*f = facts{entity: e, layer: t.layer, to: net.To, ruled: t.ruled}
		f.owner, f.team = whose.of(row)
		if f.owner != nil {
			f.owner.owned = append(f.owner.owned, e)
		}
		switch {
		case t.isRanged(net):
			p := positions[row]
			v.grid.Add(grid.Point{Entity: e, X: p.X, Y: p.Y, Z: p.Z})
		case !common && net.To == components.ToAll:
			v.offered = append(v.offered, e)
		case f.team != nil && (net.To == components.ToTeam || common && t.private.Reads(ecs.SendTeam)):
			f.team.shared = append(f.team.shared, e)
		}
	}
}

func (v *Views) factsFor(e ecs.Entity) *facts {
	if more := int(e.Index()) + 1 - len(v.facts); more > 0 {
		v.facts = append(v.facts, make([]facts, more)...)
	}
	return &v.facts[e.Index()]
}

// nextStamps returns marks that no object has yet.
func (v *Views) nextStamps() (was, is uint64) {
	v.stamp += 2
	return v.stamp, v.stamp + 1
}

// rebuild replaces a view's entries, and lists the differences.
func (v *Views) rebuild(view *View) {
	was, is := v.nextStamps()
	view.previous, view.entries = view.entries, view.previous[:0]
	for _, entry := range view.previous {
		if f := &v.facts[entry.Entity.Index()]; f.entity == entry.Entity {
			f.mark, f.before = was, entry.Access
		}
	}
	stayed := 0
	for _, candidates := range view.candidates() {
		for _, e := range candidates {
			f := &v.facts[e.Index()]
			if f.mark == is {
				continue
			}
			entry := Entry{e, view.judge(f)}
			if entry.Access == 0 {
				continue
			}
			if f.mark == was {
				stayed++
			}
			if f.mark != was || f.before != entry.Access {
				view.change(entry)
			}
			f.mark = is
			view.entries = append(view.entries, entry)
		}
	}
	if stayed == len(view.previous) {
		return
	}
	for _, entry := range view.previous {
		if f := &v.facts[entry.Entity.Index()]; f.entity != entry.Entity || f.mark != is {
			view.change(Entry{Entity: entry.Entity})
		}
	}
}

func (v *View) candidates() [4][]ecs.Entity {
	switch {
	case v.idle:
		return [4][]ecs.Entity{}
	case v.team != nil:
		return [4][]ecs.Entity{v.owned, v.views.offered, v.team.sight.seen, v.team.shared}
	}
	return [4][]ecs.Entity{v.owned, v.views.offered, v.sight.seen}
}

// judge applies every rule but distance.
func (v *View) judge(f *facts) Access {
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

func (v *View) change(entry Entry) {
	if entry.Access == 0 {
		delete(v.access, entry.Entity)
	} else {
		v.access[entry.Entity] = entry.Access
	}
	v.changes = append(v.changes, entry)
	v.views.version++
}
