package ecs

import "reflect"

const defaultMaxEntities = 4_000_000

// Config holds a world's settings. The zero value works.
type Config struct {
	// MaxEntities limits the entities that are alive at once, to 16 million at most. Default 4 million.
	MaxEntities int
	// MaxBytes limits what all components hold: rows, text and the items of lists. Default none.
	MaxBytes int64
}

// World holds entities, their components, and the stores that they are in.
type World struct {
	registry
	quota  Quota
	mirror bool
	tables []*Table // by id; tables[nowhere] is nil

	tableArena  arena[Table]
	columnArena arena[column]

	components       []*Component
	componentsByName map[string]*Component
	componentsByType map[reflect.Type]*Component
	schemaVersion    uint64

	profiles       []*Component
	profilesSealed bool

	retiredComponents map[string]*Component
	retiredAssets     map[string]*Template

	stores       []*Store
	storesByName map[string]*Store

	assets       []*Template // by origin; assets[0] is blank
	assetsByName map[string]*Template
	assetVersion uint64
	indexes      int // how many Index values and EditLogs must hear of spawns

	loops        int // running loops over queries; all those of a frozen world count as one
	frozen       bool
	beforeFreeze []func()
	queue        []edit

	journal Journal
	plans   [1 << planBits]*spawnPlan

	measuredAt int // the number of entities when the quota last measured the world

	checksumBuffer []byte                 // the buffer of Checksum
	onLateLoss     func(loss error) error // see Restore
	migrations     []Migration            // those of the last Restore
}

// NewWorld returns an empty world.
func NewWorld(config Config) *World {
	if config.MaxEntities <= 0 {
		config.MaxEntities = defaultMaxEntities
	}
	w := &World{
		registry:         registry{locations: []location{{}}, origins: []uint16{0}, limit: min(config.MaxEntities, maxIndex)},
		tables:           []*Table{nil},
		componentsByName: map[string]*Component{},
		componentsByType: map[reflect.Type]*Component{},
		storesByName:     map[string]*Store{},
		assetsByName:     map[string]*Template{},

		retiredComponents: map[string]*Component{},
		retiredAssets:     map[string]*Template{},
	}
	w.journal.world = w
	w.limitBytes(config.MaxBytes)
	w.assets = []*Template{{table: w.tableFor(w.Store(MainStore), nil)}}
	return w
}

// NewMirror is for Tickwire's own packages. It returns a world whose ids come from
// another world, through Store.SpawnAs. It cannot spawn in any other way.
func NewMirror(config Config) *World {
	w := NewWorld(config)
	w.mirror = true
	return w
}

// IsMirror reports whether NewMirror made the world.
func (w *World) IsMirror() bool { return w.mirror }

// Len returns the number of entities, counting those whose spawn is queued.
func (w *World) Len() int { return w.count }

// MaxEntities returns the limit on Len.
func (w *World) MaxEntities() int { return w.limit }

// SchemaVersion changes whenever a component is defined or changed, or an asset changed.
func (w *World) SchemaVersion() uint64 { return w.schemaVersion }

// Alive reports whether e exists.
func (w *World) Alive(e Entity) bool {
	_, alive := w.locate(e)
	return alive
}

// EntityAt returns the living entity with the given index, or None.
func (w *World) EntityAt(index uint32) Entity {
	if int(index) < len(w.locations) && w.locations[index].table != nowhere {
		return w.locations[index].entity
	}
	return None
}

// IndexLimit returns a number above the index of every entity.
func (w *World) IndexLimit() uint32 { return uint32(len(w.locations)) }

// Locate returns the table and row of e, or nil if it is not alive.
func (w *World) Locate(e Entity) (table *Table, row int) {
	at, alive := w.locate(e)
	if !alive {
		return nil, 0
	}
	return w.tables[at.table], int(at.row)
}

// Has reports whether e is alive and has c.
func (w *World) Has(e Entity, c *Component) bool {
	at, alive := w.locate(e)
	return alive && c.column(at.table) != nil
}

// Get returns the component c of e. The record is not valid if there is none.
func (w *World) Get(e Entity, c *Component) Record {
	if at, alive := w.locate(e); alive {
		if col := c.column(at.table); col != nil {
			c.arrays[at.table].expose()
			return col.record(int(at.row))
		}
	}
	return Record{}
}

// Peek is Get for a caller that only reads, or that calls Component.NoteWrite for each write. After a Get, watchers
// compare the component in the entity's table at every look. A Peek costs them nothing.
func (w *World) Peek(e Entity, c *Component) Record {
	if at, alive := w.locate(e); alive {
		if col := c.column(at.table); col != nil {
			return col.record(int(at.row))
		}
	}
	return Record{}
}

// AssetOf returns the asset that e was spawned from, or nil.
func (w *World) AssetOf(e Entity) *Template {
	if !w.Alive(e) || w.origins[e.Index()] == 0 {
		return nil
	}
	return w.assets[w.origins[e.Index()]]
}
