package visibility

import (
	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/scratch"
)

// The classifier keeps track of which objects are common. Its work is per change.
type classifier struct {
	watcher       *ecs.Watcher
	schemaVersion uint64
	names         AssetNames
	assetVersion  uint64 // the world's, when the names were worked out
	renamings     uint64
	tables        map[*ecs.Table]*tableFacts
	suspects      suspects
	common        []commonObject // by entity index
	commonChanges []ecs.Entity
	formerCommon  []formerCommon
}

type commonObject struct {
	generation uint32
	layer      uint32 // 0 if no common object has this index
}

// tableFacts is what the components of a table mean for its objects.
type tableFacts struct {
	layer   uint32
	private Access // the private audiences of its fields
	ruled   bool   // a game's rule applies
	owned   bool   // it has an Owner or a Team
	neutral bool   // see neutral.go
	placed  bool   // distance applies, to those that are not "always"
}

// suspects are the objects whose class, owner, team or private fields may have changed.
type suspects []ecs.Entity

func (s *suspects) add(e ecs.Entity) {
	if n := len(*s); n == 0 || (*s)[n-1] != e {
		*s = append(*s, e)
	}
}

func (s *suspects) Removed(e ecs.Entity, _ *ecs.Component, _ ecs.Record, _ *ecs.Table) { s.add(e) }
func (s *suspects) Added(e ecs.Entity, _ *ecs.Component, _ ecs.Record, _ *ecs.Table)   { s.add(e) }
func (s *suspects) Changed(b ecs.Block) {
	for row := range b.Rows() {
		s.add(b.Table.Entities()[row])
	}
}

// classify reports whether there were any suspects.
func (v *Views) classify() (edited bool) {
	isOutdated := v.watcher == nil || v.schemaVersion != v.world.SchemaVersion()
	if isOutdated || v.assetVersion != v.world.AssetVersion() {
		isOutdated = v.nameAnew() || isOutdated
	}
	if isOutdated {
		v.watchAnew()
	}
	v.watcher.Look(&v.suspects)
	for _, e := range v.suspects {
		v.reclassify(e)
		v.noteSuspect(e)
	}
	if v.sight {
		for _, e := range v.suspects { // only now, since noteSuspect needs the old facts
			v.noteIfNeutral(e)
		}
	}
	edited, v.suspects = len(v.suspects) > 0, scratch.Reset(v.suspects)
	return edited
}

// nameAnew reports whether players get other names for the assets that there were before.
func (v *Views) nameAnew() (renamed bool) {
	earlier := v.names
	v.names, v.assetVersion = NameAssets(v.world), v.world.AssetVersion()
	if renamed = v.names.renames(&earlier); renamed {
		v.renamings++
	}
	return renamed
}

// watchAnew starts over, because the components or the names that matter have changed.
func (v *Views) watchAnew() {
	b := v.builtins
	watch := ecs.WatchConfig{
		Filter:   ecs.Filter{With: []*ecs.Component{b.Net.Component()}},
		Values:   []*ecs.Component{b.Net.Component(), b.Owner.Component(), b.Team.Component()},
		Presence: []*ecs.Component{b.Position.Component(), b.Player.Component()},
	}
	for _, r := range v.rules {
		watch.Presence = append(watch.Presence, r.component)
	}
	for _, c := range v.world.Components() {
		if privateAudiences(c) != 0 {
			watch.Presence = append(watch.Presence, c)
		}
	}
	v.watcher, v.schemaVersion = v.world.NewWatcher(watch), v.world.SchemaVersion()
	v.tables = map[*ecs.Table]*tableFacts{}
	v.stale = true
	for index, object := range v.common { // the new watcher will not report those that have gone
		if object.layer != 0 {
			v.suspects.add(ecs.MakeEntity(uint32(index), object.generation))
		}
	}
}

func (v *Views) reclassify(e ecs.Entity) {
	var now uint32
	if net := v.builtins.Net.Get(e); net != nil {
		table, _ := v.world.Locate(e)
		if t := v.factsOf(table); v.isCommon(e, t, *net) {
			now = t.layer
		}
	}
	before := v.commonLayer(e)
	if now == before {
		return
	}
	if now == 0 {
		v.formerCommon = append(v.formerCommon, formerCommon{e, before})
	}
	if more := int(e.Index()) + 1 - len(v.common); more > 0 {
		v.common = append(v.common, make([]commonObject, more)...)
	}
	v.common[e.Index()] = commonObject{e.Generation(), now}
	v.commonChanges = append(v.commonChanges, e)
	v.version++
}

func (v *Views) commonLayer(e ecs.Entity) uint32 {
	if i := int(e.Index()); i < len(v.common) && ecs.MakeEntity(e.Index(), v.common[i].generation) == e {
		return v.common[i].layer
	}
	return 0
}

func (v *Views) factsOf(table *ecs.Table) *tableFacts {
	t := v.tables[table]
	if t != nil {
		return t
	}
	t = &tableFacts{layer: v.layer(table.Store()).number, placed: v.sight && table.Has(v.builtins.Position.Component())}
	for _, c := range table.Components() {
		t.private |= privateAudiences(c)
	}
	for _, r := range v.rules {
		t.ruled = t.ruled || table.Has(r.component)
	}
	b := v.builtins
	t.owned = table.Has(b.Owner.Component()) || table.Has(b.Team.Component())
	t.neutral = !t.ruled && !t.owned && !table.Has(b.Player.Component())
	v.tables[table] = t
	return t
}

func (t *tableFacts) isRanged(net components.NetComponent) bool { return t.placed && !net.Always }

// isCommon is false for an object whose asset goes by another name for its owner or its
// team, since all players are told the same of a common object.
func (v *Views) isCommon(e ecs.Entity, t *tableFacts, net components.NetComponent) bool {
	if net.To != components.ToAll || t.ruled || t.isRanged(net) {
		return false
	}
	return !t.owned || len(v.names.aliases) == 0 || !v.names.aliases[v.world.AssetOf(e)].personal
}
