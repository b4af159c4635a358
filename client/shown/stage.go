package shown

import (
	"slices"

	"github.com/tickwire/tickwire/ecs"
)

// A stage holds the world that is shown, and copies objects into it from the replica and from the predicted world.
type stage struct {
	poser
	posedAt uint64 // the world's schema version when the poser was made
	assets  map[string]*ecs.Template
	routes  map[*ecs.Schema]*route // by the schema of the source
	// rename returns the id under which the target of a reference is shown. It is nil until there is a prediction.
	rename func(ecs.Entity) ecs.Entity
	// referrers has the objects in which rename has changed a reference.
	referrers map[ecs.Entity]bool
}

// A route copies the records of one schema into the stage's component of the same name.
type route struct {
	*ecs.Copier
	component  *ecs.Component // nil if the server has not told of the component
	add        ecs.Patch
	references []*ecs.Field
}

func newStage(tickRate int) *stage {
	world := ecs.NewMirror(ecs.Config{MaxEntities: maxIndex})
	return &stage{
		poser: newPoser(world, tickRate), assets: map[string]*ecs.Template{}, routes: map[*ecs.Schema]*route{},
		referrers: map[ecs.Entity]bool{},
	}
}

// define gives the stage a component of the replica, or that component's new fields.
func (s *stage) define(schema *ecs.Schema) {
	// Either call fails only if the program has used a Go struct of its own on the stage. The fields in common are
	// then filled.
	if _, unknown := s.world.Component(schema.Name()); unknown != nil {
		_, _ = s.world.Define(schema)
	} else {
		_ = s.world.Redefine(schema)
	}
}

// followSchemas must be called before the stage is used, since the program may have registered a Go struct.
func (s *stage) followSchemas() {
	if version := s.world.SchemaVersion(); version != s.posedAt {
		s.poser, s.posedAt = newPoser(s.world, int(s.tickRate)), version
		clear(s.routes)
	}
}

func (s *stage) route(from *ecs.Schema) *route {
	if r := s.routes[from]; r != nil {
		return r
	}
	r := &route{}
	if c, err := s.world.Component(from.Name()); err == nil {
		r.component, r.Copier = c, ecs.NewCopier(c.Schema(), from)
		r.add, _ = c.Patch(nil) // A patch without values cannot be wrong.
		r.references = slices.DeleteFunc(slices.Clone(c.Schema().Fields()), func(f *ecs.Field) bool { return f.Kind != ecs.Ref })
	}
	s.routes[from] = r
	return r
}

// An origin says where an object lives, and which asset it comes from.
type origin struct{ store, asset string }

func originOf(w *ecs.World, e ecs.Entity) origin {
	table, _ := w.Locate(e)
	return origin{table.Store().Name(), w.AssetOf(e).Name()}
}

// spawn makes an empty object. It takes the place of any other object with the same index.
func (s *stage) spawn(e ecs.Entity, o origin) {
	s.world.Despawn(s.world.EntityAt(e.Index()))
	asset, known := s.assets[o.asset]
	if !known && o.asset != "" {
		asset, _ = s.world.DefineAsset(o.asset, "") // Another world has accepted the name.
		s.assets[o.asset] = asset
	}
	_ = s.world.Store(o.store).SpawnAs(e, asset) // The index is free.
}

// set gives an object a copy of a component's value.
func (s *stage) set(e ecs.Entity, value ecs.Record) {
	r := s.route(value.Schema())
	if r.component == nil || !s.world.Has(e, r.component) && s.world.Add(e, r.add) != nil {
		return
	}
	record := s.world.Get(e, r.component)
	r.Copy(record, value)
	if s.rename != nil {
		for _, f := range r.references {
			s.renameTargets(e, record, f)
		}
	}
	if r.component.LogsWrites() {
		r.component.NoteWrite(e)
	}
}

func (s *stage) renameTargets(e ecs.Entity, record ecs.Record, f *ecs.Field) {
	rename := func(target *ecs.Entity) {
		if renamed := s.rename(*target); renamed != *target {
			*target, s.referrers[e] = renamed, true
		}
	}
	if !f.List {
		rename(ecs.At[ecs.Entity](record, f))
		return
	}
	targets := *ecs.At[[]ecs.Entity](record, f)
	for i := range targets {
		rename(&targets[i])
	}
}

func (s *stage) remove(e ecs.Entity, schema *ecs.Schema) {
	if c := s.route(schema).component; c != nil {
		s.world.Remove(e, c)
	}
}

// copyObject makes the object e a copy of a living object of another world.
func (s *stage) copyObject(e ecs.Entity, from *ecs.World, source ecs.Entity) {
	if o := originOf(from, source); !s.world.Alive(e) || originOf(s.world, e) != o {
		s.spawn(e, o)
	}
	table, row := from.Locate(source)
	copied := 0
	for _, c := range table.Components() {
		if s.route(c.Schema()).component != nil {
			s.set(e, table.Record(c, row))
			copied++
		}
	}
	if own, _ := s.world.Locate(e); own != nil && len(own.Components()) > copied {
		for _, c := range own.Components() {
			if !slices.ContainsFunc(table.Components(), func(other *ecs.Component) bool { return other.Name() == c.Name() }) {
				s.world.Remove(e, c)
			}
		}
	}
}
