package assetfile

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/tickwire/tickwire/ecs"
)

// AssetLayer is the part of one world's assets that comes from files. It lies
// over those that Go code has defined, and can be exchanged. The zero value is empty.
type AssetLayer struct {
	covers map[string]cover // by the name of each file
}

// A cover is what a file has taken the place of.
type cover struct {
	beneath *ecs.Template // nil if there was no asset of that name
	lift    func()
}

// Set is Assets.Define in place of the layer's earlier files. An asset that no
// longer has a file is unknown afterwards, or is again what Go code made it.
func (l *AssetLayer) Set(w *ecs.World, a *Assets) error {
	names := slices.Sorted(maps.Keys(a.files))
	r := newResolver(w, a.files, l.beneath(w))
	for _, name := range names {
		r.resolve(a.files[name])
	}
	if total := len(r.assetNames); total > maxAssets {
		r.report(fmt.Errorf("there are %d assets; the limit is %d", total, maxAssets))
	}
	if err := errors.Join(r.errs...); err != nil {
		return err
	}
	l.coverOnly(w, a.files)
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

// beneath returns the assets that the world would have without the layer.
func (l *AssetLayer) beneath(w *ecs.World) map[string]*ecs.Template {
	assets := map[string]*ecs.Template{}
	for _, asset := range w.Assets() {
		if c, covered := l.covers[asset.Name()]; !covered {
			assets[asset.Name()] = asset
		} else if c.beneath != nil {
			assets[asset.Name()] = c.beneath
		}
	}
	return assets
}

func (l *AssetLayer) coverOnly(w *ecs.World, files map[string]*assetFile) {
	covers := make(map[string]cover, len(files))
	for name, c := range l.covers {
		if files[name] == nil {
			c.lift()
		} else {
			covers[name] = c
		}
	}
	known := l.beneath(w)
	for name := range files {
		if _, covered := covers[name]; covered {
			continue
		}
		c := cover{lift: func() { w.RetireAsset(name) }}
		if asset := known[name]; asset != nil {
			c.beneath, c.lift = w.Snapshot(asset)
		}
		covers[name] = c
	}
	l.covers = covers
}
