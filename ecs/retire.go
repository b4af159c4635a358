package ecs

import (
	"fmt"
	"slices"
)

// Component ids and asset numbers are positions in lists. A retired component or asset
// therefore keeps its position, and uses it again if its name is defined again.

// Retire removes a component's name, so that the component can no longer be looked up. It fails if CheckRetire
// does. A component that has a Go struct is not retired, since Go code may use it at any time.
func (w *World) Retire(c *Component) error {
	if w.frozen {
		return ErrFrozen
	}
	if err := w.CheckRetire(c); err != nil || c.schema.fromStruct {
		return err
	}
	delete(w.componentsByName, c.Name())
	c.retired, w.retiredComponents[c.Name()] = true, c
	w.listProfiles()
	return nil
}

// CheckRetire returns an error if retiring c would take it from an entity.
func (w *World) CheckRetire(c *Component) error {
	if holders := w.holders(c); holders.Count() > 0 && !c.schema.fromStruct {
		return fmt.Errorf("%s would be lost on %s", c.Name(), describeHolders(holders.Count(), holders.First()))
	}
	return nil
}

// Retired reports whether the component is no longer known by its name.
func (c *Component) Retired() bool { return c.retired }

func (w *World) revive(c *Component, schema *Schema) error {
	if err := w.migrate(c, schema); err != nil {
		return err
	}
	delete(w.retiredComponents, c.Name())
	c.retired, w.componentsByName[c.Name()] = false, c
	w.listProfiles()
	return nil
}

// RetireAsset removes an asset's name, so that the asset can no longer be looked up. The entities that were
// spawned from the asset stay as they are, and AssetOf still returns it for them.
func (w *World) RetireAsset(name string) {
	w.refuseIfFrozen()
	if asset := w.assetsByName[name]; asset != nil {
		delete(w.assetsByName, name)
		w.retiredAssets[name] = asset
	}
}

// Snapshot returns a nameless copy of an asset, and a function that resets the asset to that
// copy.
func (*World) Snapshot(t *Template) (kept *Template, restore func()) {
	kept = &Template{table: t.table, values: slices.Clone(t.values), bytes: t.bytes, base: t.base, public: t.public}
	return kept, func() { t.table.store.world.replaceAsset(t, kept) }
}
