package ecs

import "fmt"

// Redefine gives a component other fields. Values carry over by their present or former names where they fit
// the new type; every other field gets its default. A component that has a Go struct must still match it.
// Unlike PrepareRedefine, it looks neither for losses nor at versions, which suits a copy of another world.
func (w *World) Redefine(schema *Schema) error {
	c, err := w.Component(schema.name)
	if err != nil || c.schema.Equal(schema) {
		return err
	}
	if schema, err = c.inOwnLayout(schema); err != nil {
		return err
	}
	return w.migrate(c, schema)
}

// inOwnLayout returns schema as it is, or laid out as the Go struct of c if c has one.
func (c *Component) inOwnLayout(schema *Schema) (*Schema, error) {
	if c.schema.fromStruct {
		return schema.bind(c.schema.typ)
	}
	return schema, nil
}

// Redefinition is a new schema for a component, together with the migrated values of its entities.
type Redefinition struct {
	Migration
	// Losses has an error for each field whose values would not survive Apply.
	Losses []error

	world     *World
	component *Component
	migrated  componentRows // nil unless Migrate has run
}

// PrepareRedefine works out what c becomes under a new schema, and changes nothing. The schema may have another
// name, which no component has. The values of c must stay as they are until Apply.
func (w *World) PrepareRedefine(c *Component, schema *Schema) (*Redefinition, error) {
	if holder := w.componentsByName[schema.name]; holder != nil && holder != c {
		return nil, fmt.Errorf("component %s is already defined", schema.name)
	}
	schema, err := c.inOwnLayout(schema)
	if err != nil {
		return nil, err
	}
	var stored componentRows
	for _, table := range w.holders(c).matching() {
		stored = append(stored, entityColumn{c.column(table.id), table.entities})
	}
	r := &Redefinition{Migration: Migration{c.schema, schema}, world: w, component: c}
	rows, losses, err := r.run(stored)
	if err != nil {
		return nil, err
	}
	if r.Losses = losses; r.callsMigrate() {
		r.migrated = rows
	}
	return r, nil
}

// Apply gives the component its new schema and values.
func (r *Redefinition) Apply() error {
	w, c := r.world, r.component
	if r.from.Equal(r.to) && r.from.fromStruct == r.to.fromStruct {
		c.schema.options = r.to.options // A reload replaces a script's Migrate even if nothing else changes.
		return nil
	}
	if err := w.migrate(c, r.to); err != nil {
		return err
	}
	for e, migrated := range r.migrated.all {
		r.to.copyFields(w.ensure(e, c), migrated.row)
	}
	w.rename(c, r.from.name)
	return nil
}

// rename files c, whose schema is new, under its present name. A retired component with that name takes the
// former name, since a saved state cannot list a name twice.
func (w *World) rename(c *Component, former string) {
	if c.Name() == former {
		return
	}
	delete(w.componentsByName, former)
	w.componentsByName[c.Name()] = c
	if retired := w.retiredComponents[c.Name()]; retired != nil {
		delete(w.retiredComponents, c.Name())
		retired.schema.name, w.retiredComponents[former] = former, retired
	}
}
