package assetfile

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/suggest"
)

// maxExtends is the longest chain of assets that extend one another.
const maxExtends = 32

// A draft is an asset that has its bases merged in, but is not in the world yet.
type draft struct {
	store   string
	patches map[*ecs.Component][]ecs.Patch // the bases' patches come first, so that later patches win
	steps   int                            // the length of its chain of bases
	base    string                         // the name of the other asset that it extends, if any
	public  bool
}

// values returns the patches as World.DefineAsset takes them.
func (d *draft) values() (values []any) {
	byID := func(a, b *ecs.Component) int { return cmp.Compare(a.ID(), b.ID()) }
	for _, c := range slices.SortedFunc(maps.Keys(d.patches), byID) {
		for _, patch := range d.patches[c] {
			values = append(values, patch)
		}
	}
	return values
}

// A resolver turns files into drafts. It goes on after a mistake, and reports each mistake once: in the file
// that has it, and not in the files that extend that file.
type resolver struct {
	world      *ecs.World
	components []*ecs.Component // the world's components, without those that a reload has retired
	files      map[string]*assetFile
	fromGo     map[string]*ecs.Template // the assets that do not come from files
	assetNames []string                 // of the assets from files and from Go code
	drafts     map[*assetFile]*draft
	open       []*assetFile // the files being resolved; each extends the next
	errs       []error
}

func newResolver(w *ecs.World, files map[string]*assetFile, fromGo map[string]*ecs.Template) *resolver {
	names := slices.AppendSeq(slices.Collect(maps.Keys(files)), maps.Keys(fromGo))
	slices.Sort(names)
	components := slices.DeleteFunc(slices.Clone(w.Components()), (*ecs.Component).Retired)
	return &resolver{world: w, components: components, files: files, fromGo: fromGo, drafts: map[*assetFile]*draft{}, assetNames: slices.Compact(names)}
}

func (r *resolver) report(err error) {
	if err != nil {
		r.errs = append(r.errs, err)
	}
}

func (r *resolver) resolve(file *assetFile) *draft {
	if d := r.drafts[file]; d != nil {
		return d
	}
	d := &draft{store: file.store, patches: map[*ecs.Component][]ecs.Patch{}}
	r.open = append(r.open, file)
	if base := r.baseOf(file); base != nil {
		d.store, d.steps = cmp.Or(file.store, base.store), base.steps+1
		if d.base = file.base; file.base == file.name { // The file extends the asset that it replaces, so it takes that asset's base.
			d.base, d.public = base.base, base.public
		}
		if d.steps <= maxExtends {
			maps.Copy(d.patches, base.patches)
		} else if d.steps == maxExtends+1 {
			r.report(file.extends.Errorf("the chain of extends is longer than the limit of %d", maxExtends))
		}
	}
	r.open = r.open[:len(r.open)-1]
	if file.public != nil {
		d.public = *file.public
	}
	r.merge(d, file.components)
	r.drafts[file] = d
	return d
}

// baseOf returns the draft that a file extends, or nil if the file has no base or a broken base.
func (r *resolver) baseOf(file *assetFile) *draft {
	if file.extends == nil {
		return nil
	}
	base := r.files[file.base]
	if file.base == file.name {
		base = file.replaces
	}
	if base == nil {
		return r.baseInWorld(file)
	}
	if i := slices.Index(r.open, base); i >= 0 {
		cycle := []string{file.name}
		for _, link := range r.open[i:] {
			cycle = append(cycle, link.name)
		}
		r.report(file.extends.Errorf("assets extend each other in a cycle: %s", strings.Join(cycle, " -> ")))
		return nil
	}
	return r.resolve(base)
}

func (r *resolver) baseInWorld(file *assetFile) *draft {
	switch asset := r.fromGo[file.base]; {
	case asset != nil:
		d, err := draftOf(asset)
		if err != nil {
			r.report(file.extends.Errorf("cannot inherit from %q: %w", file.base, err))
		}
		return d
	case file.base == file.name:
		r.report(file.extends.Errorf("a cycle: %s -> %[1]s; there is no earlier asset of this name to extend", file.name))
	default:
		r.report(file.extends.Errorf("unknown asset %.64q%s", file.base, r.assetHint(file.base)))
	}
	return nil
}

// assetHint suggests the asset that a name may mean, even if the name ends in .json or has the wrong folder.
func (r *resolver) assetHint(name string) string {
	name = strings.TrimSuffix(strings.ReplaceAll(name, `\`, "/"), ".json")
	if hint := suggest.Hint(name, r.assetNames); hint != "" {
		return hint
	}
	for _, known := range r.assetNames {
		if path.Base(known) == path.Base(name) {
			return suggest.Hint(known, []string{known})
		}
	}
	return ""
}

// draftOf copies an asset that is in the world already.
func draftOf(asset *ecs.Template) (*draft, error) {
	d := &draft{store: asset.Store().Name(), base: asset.Base().Name(), public: asset.Public(), patches: map[*ecs.Component][]ecs.Patch{}}
	for _, c := range asset.Components() {
		fields := ecs.Fields{}
		for _, f := range c.Schema().Fields() {
			fields[f.Name] = asset.Get(c).Get(f)
		}
		patch, err := c.Patch(fields)
		if err != nil {
			return nil, err
		}
		d.patches[c] = []ecs.Patch{patch}
	}
	return d, nil
}
