package ecs

import (
	"reflect"
	"slices"
)

// A player cannot tell two assets apart if they differ only in fields that the player may not
// read, but the assets' names would reveal those fields. This file holds what a room needs in
// order to hide such names.

// SetPublic says whether players are told the asset's name even when the name reveals
// something about fields that they may not read. An asset file sets this with "public".
func (t *Template) SetPublic(public bool) {
	t.beforeChange()
	t.public = public
}

// Public reports whether players always learn the asset's name.
func (t *Template) Public() bool { return t.public }

// SetBase sets the asset that t extends. A nil base means that t extends no asset. A player from whom the name
// of t is withheld may be told the name of the base instead. No values are copied.
func (t *Template) SetBase(base *Template) {
	t.beforeChange()
	t.base = base
}

// Base returns the asset that this one extends, or nil.
func (t *Template) Base() *Template { return t.base }

func (t *Template) beforeChange() {
	w := t.table.store.world
	w.refuseIfFrozen()
	w.assetVersion++
}

// Retired reports whether RetireAsset has removed the asset's name. Its entities still refer
// to it.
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

// AllAssets returns all assets, including retired ones, so an asset's position in the list
// never changes. Do not change the slice.
func (w *World) AllAssets() []*Template { return w.assets[1:] }

// AssetVersion changes whenever an asset is defined or changed.
func (w *World) AssetVersion() uint64 { return w.assetVersion }
