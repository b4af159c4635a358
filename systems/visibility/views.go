package visibility

import (
	"slices"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/parallel"
	"github.com/tickwire/tickwire/internal/scratch"
	"github.com/tickwire/tickwire/space"
	"github.com/tickwire/tickwire/space/grid"
)

// usualChanges is the initial capacity of the lists of one update's changes, so that they seldom grow during a game.
const usualChanges = 32

// Config says what limits sight. With the zero value nothing does.
type Config struct {
	Sight       bool        // Players see only what is near them.
	LineOfSight bool        // With Sight, solid tiles block the view too.
	Maps        *space.Maps // the world's map; Sight needs it
	Plane       space.Plane // where the map lies
}

// Views holds the view of every player of one world.
type Views struct {
	world    *ecs.World
	builtins *components.Builtins
	config   Config
	rules    []rule

	views       []*View                     // the views that are not idle, in order of joining
	idled       []*View                     // the views that have become idle since the last Flush
	added       uint64                      // how many views there have been
	members     map[*ecs.Store]*ecs.Watcher // watch the Team component in each store that holds players
	teamChanges suspects
	byPlayer    map[ecs.Entity]*View
	teams       map[int32]*team
	layers      []*layer // by number; layers[0] is nil
	layerOf     map[*ecs.Store]*layer

	classifier
	version uint64 // counts the updates that changed what anyone sees
	stale   bool   // Every view must be rebuilt, because more than distances has changed.

	replicated    *ecs.Query
	eyes          *ecs.Query
	facts         []facts      // by entity index
	offered       []ecs.Entity // the objects that are not common, but are for any player whom the rules allow
	grid          grid.Grid
	walls         walls
	chunks        chunkIndex
	sights        []*sight                      // the sights that this update scans
	scanners      [parallel.MaxThreads]*scanner // by thread
	threads       parallel.Team
	hasNewObjects bool // An object has got its first facts since the last scan.
	stamp         uint64
}

// A layer is what Views knows of a store.
type layer struct {
	number     uint32
	hiddenFrom int  // how many players the store is hidden from
	wasHidden  bool // The store is or has been hidden from some player.
}

type rule struct {
	component *ecs.Component
	allows    func(player, object ecs.Entity) bool
}

// New returns the views of a world.
func New(world *ecs.World, builtins *components.Builtins, config Config) *Views {
	return &Views{
		world: world, builtins: builtins, config: config,
		walls:      walls{plane: config.Plane},
		byPlayer:   map[ecs.Entity]*View{},
		teams:      map[int32]*team{},
		members:    map[*ecs.Store]*ecs.Watcher{},
		layers:     []*layer{nil},
		layerOf:    map[*ecs.Store]*layer{},
		replicated: ecs.NewQuery1[components.NetComponent](world).Query,
		eyes:       ecs.NewQuery2[components.Sight, components.Position](world).Query,
	}
}

// AddRule makes the objects that have c subject to allows, which must not panic.
// Games call Room.AddVisibilityRule.
func (v *Views) AddRule(c *ecs.Component, allows func(player, object ecs.Entity) bool) {
	v.rules = append(v.rules, rule{c, allows})
	v.watcher = nil
}

// Add gives a player a view. Its personal entries appear at the next Update.
func (v *Views) Add(player ecs.Entity) *View {
	if table, _ := v.world.Locate(player); table != nil && v.members[table.Store()] == nil {
		team := []*ecs.Component{v.builtins.Team.Component()}
		v.members[table.Store()] = v.world.NewWatcher(ecs.WatchConfig{Filter: ecs.Filter{With: team, Store: table.Store()}, Values: team})
	}
	v.added++
	view := &View{views: v, player: player, number: v.added, places: map[ecs.Entity]place{}, changes: make([]Entry, 0, usualChanges)}
	v.views = append(v.views, view)
	v.byPlayer[player] = view
	v.stale = true
	return view
}

// Remove drops a player's view.
func (v *Views) Remove(player ecs.Entity) {
	view := v.byPlayer[player]
	if view == nil {
		return
	}
	for number, hidden := range view.hidden {
		if hidden {
			v.layers[number].hiddenFrom--
			v.version++
		}
	}
	delete(v.byPlayer, player)
	v.views = slices.DeleteFunc(v.views, func(other *View) bool { return other == view })
	v.stale = true
}

// Of returns a player's view, or nil.
func (v *Views) Of(player ecs.Entity) *View { return v.byPlayer[player] }

// Update works out who sees what now.
func (v *Views) Update() {
	edited := v.classify()
	v.stale = v.teamsHaveChanged() || v.stale || len(v.rules) > 0
	if v.stale || v.config.Sight || edited {
		v.updatePersonal()
		v.stale = false
	}
}

// Flush forgets the changes that the updates since the last Flush have listed.
func (v *Views) Flush() {
	v.commonChanges = scratch.Reset(v.commonChanges)
	v.formerCommon = scratch.Reset(v.formerCommon)
	for _, view := range v.views {
		view.changes = scratch.Reset(view.changes)
	}
	for _, view := range v.idled {
		view.changes = nil
	}
	v.idled = nil
}

// Version changes whenever the result of Common, Public or a View's methods may have changed.
func (v *Views) Version() uint64 { return v.version }

// Common reports whether e is seen by every player from whom its store is not hidden.
func (v *Views) Common(e ecs.Entity) bool { return v.commonLayer(e) != 0 }

// Public reports whether e is seen by every player.
func (v *Views) Public(e ecs.Entity) bool {
	number := v.commonLayer(e)
	return number != 0 && v.layers[number].hiddenFrom == 0
}

// EverHidden reports whether a store is hidden from any player, or has been.
func (v *Views) EverHidden(store *ecs.Store) bool {
	l := v.layerOf[store]
	return l != nil && l.wasHidden
}

// AssetOf returns the asset that a player with the given access is told e comes from, or nil.
func (v *Views) AssetOf(e ecs.Entity, access Access) *ecs.Template {
	return v.names.For(v.world.AssetOf(e), access)
}

// Renamings counts the updates that have changed what AssetOf returns for existing assets.
func (v *Views) Renamings() uint64 { return v.renamings }

// CommonChanges lists the objects that have become or ceased to be common.
func (v *Views) CommonChanges() []ecs.Entity { return v.commonChanges }

func (v *Views) layer(store *ecs.Store) *layer {
	l := v.layerOf[store]
	if l == nil {
		l = &layer{number: uint32(len(v.layers))}
		v.layers = append(v.layers, l)
		v.layerOf[store] = l
		v.world.Journal().OnUndo(func() { // The undo may remove the store.
			v.layers = v.layers[:len(v.layers)-1]
			delete(v.layerOf, store)
		})
	}
	return l
}
