package assetfile

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/tickwire/tickwire/ecs"
)

// AssetLayer is the part of one world's assets that comes from files. Its assets override those that Go code
// has defined, and a reload can exchange them. The zero value is empty.
type AssetLayer struct {
	overrides map[string]override // by the name of each file
}

// An override remembers what a file has replaced, and how to undo that.
type override struct {
	fromGo *ecs.Template // nil if there was no asset of that name
	undo   func()
}

// Set removes the layer's earlier files from the world, and defines the assets of a. An asset whose file has gone
// is unknown afterwards, or reverts to the definition from Go code.
func (l *AssetLayer) Set(w *ecs.World, a *Assets) error {
	names := slices.Sorted(maps.Keys(a.files))
	r := newResolver(w, a.files, l.fromGo(w))
	for _, name := range names {
		r.resolve(a.files[name])
	}
	if total := len(r.assetNames); total > maxAssets {
		r.report(fmt.Errorf("there are %d assets; the limit is %d", total, maxAssets))
	}
	if err := errors.Join(r.errs...); err != nil {
		return err
	}
	l.overrideOnly(w, a.files)
	for _, name := range names {
		d := r.drafts[a.files[name]]
		if _, err := w.DefineAsset(name, d.store, d.values()...); err != nil {
			return err
		}
	}
	// A base may come later in the order of names, so the assets are linked once all exist.
	byName := map[string]*ecs.Template{}
	for _, asset := range w.AllAssets() {
		byName[asset.Name()] = asset
	}
	for name, file := range a.files {
		byName[name].SetBase(byName[r.drafts[file].base])
		byName[name].SetPublic(r.drafts[file].public)
	}
	return nil
}

// fromGo returns the assets that the world would have without the layer.
func (l *AssetLayer) fromGo(w *ecs.World) map[string]*ecs.Template {
	assets := map[string]*ecs.Template{}
	for _, asset := range w.Assets() {
		if c, overridden := l.overrides[asset.Name()]; !overridden {
			assets[asset.Name()] = asset
		} else if c.fromGo != nil {
			assets[asset.Name()] = c.fromGo
		}
	}
	return assets
}

func (l *AssetLayer) overrideOnly(w *ecs.World, files map[string]*assetFile) {
	overrides := make(map[string]override, len(files))
	for name, c := range l.overrides {
		if files[name] == nil {
			c.undo()
		} else {
			overrides[name] = c
		}
	}
	known := l.fromGo(w)
	for name := range files {
		if _, overridden := overrides[name]; overridden {
			continue
		}
		c := override{undo: func() { w.RetireAsset(name) }}
		if asset := known[name]; asset != nil {
			c.fromGo, c.undo = w.Snapshot(asset)
		}
		overrides[name] = c
	}
	l.overrides = overrides
}
