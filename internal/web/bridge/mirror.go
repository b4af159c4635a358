package bridge

import (
	"slices"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/netsync/replica"
)

// A source is a replica, or a view of what is shown.
type source interface {
	World() *ecs.World
	Sent(ecs.Entity, *ecs.Component, *ecs.Field) bool
}

// A mirror keeps the page's copies of one component in step with a source.
type mirror struct {
	*News
	source    source
	component *ecs.Component
	tracker   *ecs.Tracker
	holders   *ecs.Query
	schema    *ecs.Schema // the schema that was last sent to the page
	// sent has, for each entity, a bit for each field that the page has received. It is nil if
	// every field is sent to every player.
	sent map[ecs.Entity]uint64
}

// World adds records for what has changed in a replica since the last call, if the replica has advanced.
func (n *News) World(r *replica.Replica, player ecs.Entity) {
	now := moment{r.Epoch(), r.Tick(), player}
	if now == n.reported {
		return
	}
	n.reported = now
	n.changes(r)
	n.begin(itemTick)
	n.Number(float64(now.tick))
	n.Entity(player)
}

// changes adds records for what has changed in a source since the last call.
func (n *News) changes(from source) {
	world := from.World()
	if n.everything == nil {
		n.everything = world.Query(ecs.Filter{})
	}
	for _, c := range world.Components() {
		if c.ID() >= len(n.mirrors) {
			n.mirrors = append(n.mirrors, make([]*mirror, c.ID()+1-len(n.mirrors))...)
		}
		if n.mirrors[c.ID()] == nil {
			holders := world.Query(ecs.Filter{With: []*ecs.Component{c}})
			n.mirrors[c.ID()] = &mirror{News: n, source: from, component: c, tracker: world.NewTracker(c), holders: holders}
		}
	}
	for _, m := range n.mirrors {
		if m != nil {
			m.update()
		}
	}
	n.renames(world)
}

// renames adds the entities whose asset name has changed. That can happen when a player gains
// or loses an entity, since assets' names may be hidden from other players.
func (n *News) renames(world *ecs.World) {
	for table := range n.everything.Tables() {
		for _, e := range table.Entities() {
			if len(table.Components()) > 0 && n.assets[e.Index()] != world.AssetOf(e) {
				n.begin(itemRenamed)
				n.Entity(e)
				n.asset(e, world.AssetOf(e))
			}
		}
	}
}

func (n *News) asset(e ecs.Entity, asset *ecs.Template) {
	n.assets = append(n.assets, make([]*ecs.Template, max(int(e.Index())+1-len(n.assets), 0))...)
	n.assets[e.Index()] = asset
	n.Text(asset.Name())
}

func (m *mirror) update() {
	isRedefined := m.schema != nil && m.schema != m.component.Schema()
	if m.schema != m.component.Schema() {
		m.announce()
	}
	for _, change := range m.tracker.Changes() {
		m.note(change)
	}
	if isRedefined || m.sent != nil {
		m.refresh(isRedefined)
	}
}

func (m *mirror) announce() {
	m.schema, m.sent = m.component.Schema(), nil
	if slices.ContainsFunc(m.schema.Fields(), func(f *ecs.Field) bool { return f.Send != ecs.SendAll }) {
		m.sent = map[ecs.Entity]uint64{}
	}
	m.begin(itemSchema)
	m.Number(float64(m.component.ID()))
	m.Text(m.component.Name())
	m.List(len(m.schema.Fields()))
	for _, f := range m.schema.Fields() {
		m.Text(f.Name)
	}
}

func (m *mirror) note(change ecs.Change) {
	switch e := change.Entity; change.Kind {
	case ecs.Removed:
		m.about(itemRemoved, e)
		delete(m.sent, e)
	case ecs.Added:
		m.about(itemAdded, e)
		m.Text(change.Table.Store().Name())
		m.asset(e, m.source.World().AssetOf(e))
		m.fields(e, change.New)
	case ecs.Changed:
		m.about(itemChanged, e)
		m.fields(e, change.New)
	}
}

// refresh resends the entities for which the set of visible fields has changed. With all, it
// resends every entity, as is needed after the component's schema has changed.
func (m *mirror) refresh(all bool) {
	for table := range m.holders.Tables() {
		for row, e := range table.Entities() {
			if all || m.sent[e] != m.sentFields(e) {
				m.about(itemChanged, e)
				m.fields(e, table.Record(m.component, row))
			}
		}
	}
}

func (m *mirror) about(kind item, e ecs.Entity) {
	m.begin(kind)
	m.Entity(e)
	m.Number(float64(m.component.ID()))
}

func (m *mirror) fields(e ecs.Entity, record ecs.Record) {
	sent := ^uint64(0)
	if m.sent != nil {
		sent = m.sentFields(e)
		m.sent[e] = sent
	}
	for i, f := range m.schema.Fields() {
		if sent>>i&1 == 0 {
			m.Absent()
		} else if n, isNumber := record.Number(f); isNumber {
			m.Number(n)
		} else {
			m.Value(record.Get(f))
		}
	}
}

func (m *mirror) sentFields(e ecs.Entity) (bits uint64) {
	for i, f := range m.schema.Fields() {
		if m.source.Sent(e, m.component, f) {
			bits |= 1 << i
		}
	}
	return bits
}
