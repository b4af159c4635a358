package visibility

import (
	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/scratch"
)

// The classifier keeps track of which objects are common. Its cost grows with the number of changes,
// and not with the size of the world.
type classifier struct {
	watcher       *ecs.Watcher
	schemaVersion uint64
	names         AssetNames
	assetVersion  uint64 // the world's asset version when the names were worked out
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
	private Access // the private audiences of the table's fields
	ruled   bool   // A visibility rule of the game applies.
	owned   bool   // The table has an Owner or a Team.
	neutral bool   // The objects have no owner, team or rule; see neutral.go.
	placed  bool   // Distance limits who sees the objects, except those marked Always.
	chunks  bool   // The objects are placed by their TileChunk, and have no Position.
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

// classify works out again which of the changed objects are common, and reports whether any object
// had changed.
func (v *Views) classify() (edited bool) {
	isOutdated := v.watcher == nil || v.schemaVersion != v.world.SchemaVersion()
	if isOutdated || v.assetVersion != v.world.AssetVersion() {
		isOutdated = v.updateNames() || isOutdated
	}
	if isOutdated {
		v.restartWatcher()
	}
	v.watcher.Look(&v.suspects)
	for _, e := range v.suspects {
		v.reclassify(e)
		v.noteSuspect(e)
	}
	if v.config.Sight {
		for _, e := range v.suspects { // This is a second pass, since noteSuspect needs the old facts.
			v.noteIfNeutral(e)
		}
	}
	edited, v.suspects = len(v.suspects) > 0, scratch.Reset(v.suspects)
	return edited
}

// updateNames works out the assets' names again, and reports whether an existing asset's name has
// changed for any player.
func (v *Views) updateNames() (renamed bool) {
	earlier := v.names
	v.names, v.assetVersion = NameAssets(v.world), v.world.AssetVersion()
	if renamed = v.names.renames(&earlier); renamed {
		v.renamings++
	}
	return renamed
}

// restartWatcher classifies every object again, because the components or the assets' names have
// changed.
func (v *Views) restartWatcher() {
	b := v.builtins
	watch := ecs.WatchConfig{
		Filter:   ecs.Filter{With: []*ecs.Component{b.Net.Component()}},
		Values:   []*ecs.Component{b.Net.Component(), b.Owner.Component(), b.Team.Component()},
		Presence: []*ecs.Component{b.Position.Component(), b.Player.Component(), b.TileChunk.Component()},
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
	for index, object := range v.common { // The new watcher will not report the objects that have gone.
		if object.layer != 0 {
			v.suspects.add(ecs.MakeEntity(uint32(index), object.generation))
		}
	}
}

func (v *Views) reclassify(e ecs.Entity) {
	var now uint32
	if net := v.builtins.Net.Peek(e); net != nil {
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
	scratch.Extend(&v.common, int(e.Index())+1)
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
	t = &tableFacts{layer: v.layer(table.Store()).number, placed: v.config.Sight && table.Has(v.builtins.Position.Component())}
	if v.config.Sight && !t.placed && table.Has(v.builtins.TileChunk.Component()) {
		t.placed, t.chunks = true, true
	}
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

// isCommon reports whether an object is common. An object whose owner or team is told another asset
// name than the public is not common, since all players are told the same about a common object.
func (v *Views) isCommon(e ecs.Entity, t *tableFacts, net components.NetComponent) bool {
	if net.To != components.ToAll || t.ruled || t.isRanged(net) {
		return false
	}
	return !t.owned || len(v.names.aliases) == 0 || !v.names.aliases[v.world.AssetOf(e)].personal
}
