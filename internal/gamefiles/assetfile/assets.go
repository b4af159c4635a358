package assetfile

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"path"
	"strings"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/gamefiles/filetree"
	"github.com/tickwire/tickwire/internal/gamefiles/jsonfile"
)

// maxAssets is the most assets that a world can hold.
const maxAssets = math.MaxUint16

// Assets holds asset files, read once to be defined in any number of worlds. The
// zero value is empty. Once reading is done, Define may run concurrently.
//
// A file is an object with four optional keys:
//
//	{"extends": "unit", "store": "units", "public": true, "components": {"Health": {"current": 30}, "Armor": null}}
//
// A file's fields are merged over those of the asset that it extends, and null drops a component.
type Assets struct {
	files map[string]*assetFile
}

// assetFile is one file, checked as far as it can be without a world.
type assetFile struct {
	name       string
	replaces   *assetFile     // the file with the same name in an earlier layer
	extends    *jsonfile.Node // nil without a base
	base       string
	store      string // empty to inherit
	public     *bool  // nil if the file does not say
	components []*jsonfile.Node
}

// Read adds the JSON files below dir as a layer: dir/units/mage.json is the asset "units/mage". An asset
// replaces an earlier layer's asset with the same name, and may extend that asset by naming itself.
//
// Hidden files and editors' backups are ignored. A name such as mage.json.txt is an
// error, and the paths of all other files are returned as skipped. An error lists
// every broken file. What could be read is kept even then, so that Define can find
// further mistakes.
func (a *Assets) Read(fsys fs.FS, dir string) (skipped []string, err error) {
	found, others, err := filetree.Find(fsys, dir, ".json")
	errs := []error{err}
	for _, other := range others {
		if strings.Contains(strings.ToLower(path.Base(other)), ".json") {
			errs = append(errs, fmt.Errorf("%s: an asset's name must end in .json; rename or remove this file", other))
		} else {
			skipped = append(skipped, other)
		}
	}
	files := make(map[string]*assetFile, len(a.files)+len(found))
	maps.Copy(files, a.files)
	for _, f := range found {
		file := &assetFile{name: f.Name, replaces: a.files[f.Name]}
		errs = append(errs, file.read(fsys, f.Path))
		files[f.Name] = file
	}
	a.files = files
	return skipped, errors.Join(errs...)
}

func (f *assetFile) read(fsys fs.FS, name string) error {
	root, err := jsonfile.Read(fsys, name)
	if err != nil {
		return err
	}
	keys, err := root.Object("extends", "store", "public", "components")
	if err != nil {
		return err
	}
	var baseErr, storeErr, publicErr error
	if f.base, baseErr = optionalName(keys["extends"]); baseErr == nil {
		f.extends = keys["extends"]
	}
	f.store, storeErr = optionalName(keys["store"])
	if public := keys["public"]; public != nil {
		f.public = new(bool)
		*f.public, publicErr = public.Bool()
	}
	if components := keys["components"]; components != nil {
		f.components, err = components.Members()
	}
	return errors.Join(baseErr, storeErr, publicErr, err)
}

func optionalName(node *jsonfile.Node) (string, error) {
	if node == nil {
		return "", nil
	}
	name, err := node.Text()
	if err == nil && name == "" {
		err = node.Errorf("the name is empty; give one or leave the key out")
	} else if err == nil && name != strings.TrimSpace(name) {
		err = node.Errorf("%.64q begins or ends with a space; remove it", name)
	}
	return name, err
}

// Define defines the assets, in order of name, in a world that has their components. An error lists every
// broken asset, and then the world is unchanged.
//
// A file may replace or extend an asset that the world already has. The file inherits the fields that schemas
// describe, which leaves out those tagged net:"-".
func (a *Assets) Define(w *ecs.World) error { return new(AssetLayer).Set(w, a) }
