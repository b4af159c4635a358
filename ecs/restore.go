package ecs

import (
	"errors"
	"fmt"
)

// Restore replaces the world's entities by those of a state from AppendState. They
// keep their ids, order, assets and references, and later spawns get the ids that they
// would have got. Define components and assets first.
//
// Values carry over by their present or former names, or through a component's Migrate, and losses
// names each field or component whose values did not. After an error the world is of no further use.
//
// The component of a Go struct that has not been used yet keeps its saved values until its
// first use. If values would be lost then, Register passes the loss to onLateLoss and fails
// with the result, or goes ahead if the result is nil. If onLateLoss is nil, Register fails
// with the loss.
func (w *World) Restore(state []byte, onLateLoss func(loss error) error) (losses []error, err error) {
	saved, err := readState(state)
	switch {
	case err != nil:
		return nil, err
	case w.loops > 0 || w.mirror:
		return nil, errors.New("neither a mirror nor a world in a loop can be restored")
	case saved.count > w.limit:
		return nil, fmt.Errorf("the saved state has %d entities, and the world holds at most %d", saved.count, w.limit)
	}
	w.onLateLoss, w.migrations = onLateLoss, nil
	r := restorer{world: w, components: w.heirs(saved.components)}
	for _, c := range saved.components {
		if err := r.match(c); err != nil {
			return nil, err
		}
	}
	r.assets, r.origins = saved.assets, make([]uint16, len(saved.assets)+1)
	r.resetRegistry(saved)
	for _, t := range saved.tables {
		if err := r.fill(t); err != nil {
			return nil, err
		}
	}
	for _, c := range w.components {
		c.touchMany()
	}
	return r.losses, nil
}

// Migrations is for Tickwire's own packages. It says how the last Restore converted each saved component.
func (w *World) Migrations() []Migration { return w.migrations }

// A restorer loads a saved world into a world whose declarations may differ.
type restorer struct {
	world      *World
	components map[*savedComponent]*Component // nil for a component that the game no longer has
	assets     []string
	origins    []uint16 // by saved origin; 0 until it is first needed
	losses     []error
}

// match finds the place of a saved component in the world, and migrates its values.
func (r *restorer) match(saved *savedComponent) (err error) {
	w, name, c := r.world, saved.schema.name, r.components[saved]
	switch {
	case c != nil:
		return r.migrate(saved, c)
	case saved.fromGo && !saved.schema.options.Profile && w.componentsByName[name] == nil:
		// Go code may first use the struct at any time, and even its empty tables must keep their order.
		if c, err = w.Define(saved.schema); err == nil {
			c.awaitsStruct, r.components[saved] = true, c
		}
	default:
		r.lose(saved.rows.checkGone(name, saved.schema.fields...))
	}
	return err
}

func (r *restorer) migrate(saved *savedComponent, c *Component) error {
	m := Migration{saved.schema, c.schema}
	rows, losses, err := m.run(saved.rows)
	if err != nil {
		return err
	}
	for i := range rows {
		*saved.rows[i].column = *rows[i].column // The saved tables point to these columns.
	}
	r.losses, r.world.migrations = append(r.losses, losses...), append(r.world.migrations, m)
	return nil
}

// lose records a loss, unless the error is nil.
func (r *restorer) lose(loss error) {
	if loss != nil {
		r.losses = append(r.losses, loss)
	}
}

func (r *restorer) resetRegistry(saved *savedWorld) {
	w := r.world
	for _, t := range w.tables[1:] {
		t.truncate()
	}
	w.registry = registry{
		locations: make([]location, saved.indexes+1), origins: make([]uint16, saved.indexes+1),
		count: saved.count, limit: w.limit,
	}
	for _, next := range saved.free {
		w.locations[next.Index()].row = next.Generation()
		w.free = append(w.free, next.Index())
	}
}

// fill adds the rows of a saved table to the world. Two saved tables may end up in the same
// table if a component is gone.
func (r *restorer) fill(saved savedTable) error {
	w := r.world
	var components []*Component
	for _, c := range saved.components {
		if kept := r.components[c]; kept != nil {
			components = append(components, kept)
		}
	}
	if len(saved.entities) == 0 && len(components) < len(saved.components) {
		return nil
	}
	table := w.tableFor(w.Store(saved.store), components)
	first := table.extend(len(saved.entities))
	for row, e := range saved.entities {
		origin, err := r.origin(saved.origins[row], saved.store)
		if err != nil {
			return err
		}
		table.entities[first+row] = e
		w.locations[e.Index()], w.origins[e.Index()] = location{e, table.id, uint32(first + row)}, origin
	}
	for i := range saved.columns {
		if c := r.components[saved.components[i]]; c != nil {
			carry(c.column(table.id), first, saved.columns[i], len(saved.entities))
		}
	}
	return nil
}

// origin translates a saved asset's number to its number in this world. An asset that the game
// does not define is added as retired, so that its entities keep its name.
func (r *restorer) origin(saved uint16, store string) (_ uint16, err error) {
	if saved == 0 || r.origins[saved] != 0 {
		return r.origins[saved], nil
	}
	name := r.assets[saved-1]
	asset := r.world.assetsByName[name]
	if asset == nil {
		if asset, err = r.world.DefineAsset(name, store); err != nil {
			return 0, err
		}
		r.world.RetireAsset(name)
	}
	r.origins[saved] = asset.origin
	return asset.origin, nil
}

func carry(to *column, first int, from *column, rows int) {
	to.fill(first, first+rows, to.schema.defaults.row)
	for _, f := range to.schema.fields {
		was := f.sourceIn(from.schema)
		if was == nil {
			continue
		}
		for row := range rows {
			to.record(first+row).carryField(f, from.record(row), was)
		}
	}
}
