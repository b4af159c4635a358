package ecs

import (
	"reflect"
	"slices"
)

// Assets that differ only in fields that a player may not read look alike to that player,
// so their names would give the fields away. This file has what a room needs to know in
// order to withhold such names.

// SetPublic says whether players learn the asset's name even if the name tells them
// something of fields that they may not read. It is an asset file's "public".
func (t *Template) SetPublic(public bool) {
	t.willChange()
	t.public = public
}

// Public reports whether players always learn the asset's name.
func (t *Template) Public() bool { return t.public }

// SetBase says which asset this one extends, or with nil that it extends none. A player
// from whom the asset's name is withheld may get the name of the base. No values are copied.
func (t *Template) SetBase(base *Template) {
	t.willChange()
	t.base = base
}

// Base returns the asset that this one extends, or nil.
func (t *Template) Base() *Template { return t.base }

func (t *Template) willChange() {
	w := t.table.store.world
	w.refuseIfFrozen()
	w.assetVersion++
}

// Retired reports whether the asset is known only to the entities that came from it.
func (t *Template) Retired() bool { return t.table.store.world.retiredAssets[t.name] == t }

// Equal reports whether two templates spawn the same thing. The fields of a Go struct that
// its schema leaves out count too.
func (t *Template) Equal(other *Template) bool {
	if !t.equal(other) {
		return false
	}
	for i, c := range t.table.components {
		if !c.schema.unlistedEqual(t.value(i).row, other.value(i).row) {
			return false
		}
	}
	return true
}

// unlistedEqual compares the fields of two rows that only Go code knows of.
func (s *Schema) unlistedEqual(a, b address) bool {
	for f := range s.typ.Fields() {
		isListed := slices.ContainsFunc(s.fields, func(listed *Field) bool { return listed.offset == f.Offset })
		in := func(row address) any { return reflect.NewAt(f.Type, advance(row, f.Offset)).Interface() }
		if !isListed && !reflect.DeepEqual(in(a), in(b)) {
			return false
		}
	}
	return true
}

// AllAssets is Assets with the retired ones, so an asset keeps its place in the list for
// good. Do not change the slice.
func (w *World) AllAssets() []*Template { return w.assets[1:] }

// AssetVersion changes whenever an asset is defined or changed.
func (w *World) AssetVersion() uint64 { return w.assetVersion }
