package ecs

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/tickwire/tickwire/internal/suggest"
)

// Template holds the component values to spawn entities from, and the store to spawn them in. A template with a
// name is an asset, and World.AssetOf returns it for the entities that were spawned from it.
type Template struct {
	name   string
	origin uint16 // the asset's place in World.assets; 0 without a name
	table  *Table
	values []Record // one for each component of table
	bytes  int64    // of the values, when the template was made
	base   *Template
	public bool
}

// NewTemplate makes a template without a name. An empty store means MainStore.
// Each value is a Go component struct or a Patch.
func (w *World) NewTemplate(store string, values ...any) (*Template, error) {
	patches, err := w.patches(values)
	if err != nil {
		return nil, err
	}
	if store == "" {
		store = MainStore
	}
	var components []*Component
	for _, p := range patches {
		components = p.component.appendWithCompanions(components)
	}
	t := &Template{table: w.tableFor(w.Store(store), components)}
	for _, c := range t.table.components {
		t.values = append(t.values, c.schema.New())
	}
	for _, p := range patches {
		p.writeTo(t.Get(p.component))
	}
	for _, value := range t.values {
		t.bytes += value.bytes()
	}
	return t, nil
}

// DefineAsset is like NewTemplate, but gives the template a name. If an asset already has that name, it is
// replaced, and the entities that were spawned from it stay as they are.
func (w *World) DefineAsset(name, store string, values ...any) (*Template, error) {
	if name == "" {
		return nil, errors.New("an asset needs a name")
	}
	t, err := w.NewTemplate(store, values...)
	if err != nil {
		return nil, fmt.Errorf("asset %q: %w", name, err)
	}
	if earlier := cmp.Or(w.assetsByName[name], w.retiredAssets[name]); earlier != nil {
		w.replaceAsset(earlier, t)
		return earlier, nil
	}
	if len(w.assets) > math.MaxUint16 {
		return nil, fmt.Errorf("asset %q is one too many: the limit is %d", name, math.MaxUint16)
	}
	t.name, t.origin = name, uint16(len(w.assets))
	w.assets = append(w.assets, t)
	w.assetsByName[name] = t
	w.assetVersion++
	return t, nil
}

// replaceAsset changes an asset in place, because callers keep pointers to it. Queued spawns
// have chosen their table already, so they keep the old values.
func (w *World) replaceAsset(asset, with *Template) {
	asset.beforeChange()
	old := *asset
	for i := range w.queue {
		if w.queue[i].template == asset {
			w.queue[i].template = &old
		}
	}
	if !asset.equal(with) {
		w.schemaVersion++
	}
	asset.table, asset.values, asset.base, asset.public = with.table, with.values, with.base, with.public
	asset.bytes = with.bytes
	w.assetsByName[asset.name] = asset
	delete(w.retiredAssets, asset.name)
}

func (t *Template) equal(other *Template) bool {
	if t.table != other.table {
		return false
	}
	for i, c := range t.table.components {
		if !c.schema.rowsEqual(t.value(i).row, other.value(i).row) {
			return false
		}
	}
	return true
}

// template checks that a caller's template belongs to this world. For nil it returns the empty
// template.
func (w *World) template(t *Template) (*Template, error) {
	if t == nil {
		return w.assets[0], nil
	}
	if t.table.store.world != w {
		return nil, errForeignTemplate
	}
	return t, nil
}

// Asset finds an asset by name.
func (w *World) Asset(name string) (*Template, error) {
	if t := w.assetsByName[name]; t != nil {
		return t, nil
	}
	return nil, fmt.Errorf("unknown asset %.64q%s", name, suggest.Hint(name, slices.Sorted(maps.Keys(w.assetsByName))))
}

// Assets returns the assets in the order of their definition. Do not change the slice.
func (w *World) Assets() []*Template {
	if len(w.retiredAssets) == 0 {
		return w.assets[1:]
	}
	return slices.DeleteFunc(slices.Clone(w.assets[1:]), func(t *Template) bool { return w.retiredAssets[t.name] != nil })
}

// Name returns the name of an asset, or "" for a nil or nameless template.
func (t *Template) Name() string {
	if t == nil {
		return ""
	}
	return t.name
}

// Store returns the store that the template spawns into.
func (t *Template) Store() *Store { return t.table.store }

// Components returns the template's components. Do not change the slice.
func (t *Template) Components() []*Component { return t.table.components }

// Get returns the template's value of c. The record is not valid if it has none.
func (t *Template) Get(c *Component) Record {
	if i := slices.Index(t.table.components, c); i >= 0 {
		return t.value(i)
	}
	return Record{}
}

// value returns the value of the i-th component, in that component's present schema.
func (t *Template) value(i int) Record {
	if schema := t.table.components[i].schema; t.values[i].schema != schema {
		fresh := schema.New()
		fresh.carryOver(t.values[i])
		t.values[i] = fresh
	}
	return t.values[i]
}
