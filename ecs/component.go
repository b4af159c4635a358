package ecs

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/tickwire/tickwire/internal/suggest"
)

// Component is a type of component in one world.
type Component struct {
	id         int
	world      *World
	schema     *Schema
	columns    []*column    // by table id; nil where the table lacks the component
	arrays     []array      // by table id, packed so that a loop over many tables reads few cache lines
	companions []*Component // the components that are added along with this component
	indexes    []*Index     // the indexes that must learn of each entity that gains this component
	yields     bool         // see SetYields
	builtin    bool         // the component has been willing to yield
	yielded    string
	logs       []*EditLog
	writes     WriteLog
	logsWrites bool // see LogWrites
	wasExposed bool // see isExposed
	slab       slab
	retired    bool
	// awaitsStruct marks a component that only a saved state has declared so far. When its Go
	// struct is first used, the struct's fields replace the saved fields.
	awaitsStruct bool
	queued       rowStack // the values of queued adds
	declaration  []byte   // caches appendDeclaration for profiles
}

// ID is the component's place in World.Components.
func (c *Component) ID() int { return c.id }

// Name returns the name that the component is known by.
func (c *Component) Name() string { return c.schema.name }

// Schema returns the component's fields. It returns another schema after a reload
// has changed them, and after a Go struct is first used for a component that Define made.
func (c *Component) Schema() *Schema { return c.schema }

// HasStruct reports whether the component is stored as a Go struct.
func (c *Component) HasStruct() bool { return c.schema.fromStruct }

// Brings makes every entity that gains c gain the components in others too. Call it before c is used.
func (c *Component) Brings(others ...*Component) { c.companions = append(c.companions, others...) }

// appendWithCompanions appends c and, recursively, the components that are added along with
// it. It does nothing if the set already has c.
func (c *Component) appendWithCompanions(set []*Component) []*Component {
	if slices.Contains(set, c) {
		return set
	}
	set = append(set, c)
	for _, other := range c.companions {
		set = other.appendWithCompanions(set)
	}
	return set
}

func (c *Component) column(table uint32) *column { return c.columns[table] }

// Components returns the world's components in the order of their definition,
// the retired ones included. Do not change the slice.
func (w *World) Components() []*Component { return w.components }

// Component finds a component by name.
func (w *World) Component(name string) (*Component, error) {
	if c := w.componentsByName[name]; c != nil {
		return c, nil
	}
	return nil, fmt.Errorf("unknown component %.64q%s", name, suggest.Hint(name, slices.Sorted(maps.Keys(w.componentsByName))))
}

// Define adds a type of component to the world.
func (w *World) Define(schema *Schema) (*Component, error) {
	if w.frozen {
		return nil, ErrFrozen
	}
	if err := checkIdentifier(schema.name); err != nil {
		return nil, fmt.Errorf("component %w", err)
	}
	holder := w.componentsByName[schema.name]
	if holder != nil && !holder.yields {
		return nil, fmt.Errorf("component %s is already defined", schema.name)
	}
	if c := w.retiredComponents[schema.name]; c != nil {
		return c, w.revive(c, schema)
	}
	if len(w.components) == MaxComponents {
		return nil, fmt.Errorf("component %s is one too many: the limit is %d types", schema.name, MaxComponents)
	}
	if holder != nil {
		w.yield(holder)
	}
	c := &Component{id: len(w.components), world: w, schema: schema, columns: make([]*column, len(w.tables)), arrays: make([]array, len(w.tables))}
	w.components = append(w.components, c)
	w.componentsByName[schema.name] = c
	if schema.fromStruct {
		w.componentsByType[schema.typ] = c
	}
	if schema.options.Profile {
		w.listProfiles()
	}
	w.schemaVersion++
	return c, nil
}

// Register returns the component that the Go struct T stands for, and defines it
// as SchemaOf describes if it is new.
//
// If a script or a server has already defined a component with T's name, that component is stored as a T from
// now on. T must have the same fields, in any order, and its ComponentOptions and its tag options
// other than name are ignored.
func Register[T any](w *World) (*Component, error) { return w.register(reflect.TypeFor[T]()) }

func (w *World) register(typ reflect.Type) (*Component, error) {
	if c := w.componentsByType[typ]; c != nil {
		return c, nil
	}
	var c *Component
	if typ != nil {
		c = w.componentsByName[typ.Name()]
	}
	if c == nil || c.yields || c.awaitsStruct {
		return w.defineStruct(typ)
	}
	if c.schema.fromStruct {
		return nil, fmt.Errorf("the Go types %v and %v cannot both be the component %s", c.schema.typ, typ, c.Name())
	}
	schema, err := c.schema.bind(typ)
	if err == nil {
		err = w.migrate(c, schema)
	}
	if err != nil {
		return nil, err
	}
	return c, nil
}

// defineStruct defines the component that a Go struct declares, with any values that a restored state has for it.
func (w *World) defineStruct(typ reflect.Type) (*Component, error) {
	schema, err := structSchema(typ)
	if err != nil {
		return nil, err
	}
	if schema.options.Profile && w.profilesSealed {
		return nil, fmt.Errorf("%s is a profile component, so call ecs.Register for it in the game's set-up, before the room starts", schema.name)
	}
	c := w.awaitedBy(schema)
	if c == nil {
		return w.Define(schema)
	}
	if w.frozen {
		return nil, ErrFrozen
	}
	r, err := w.PrepareRedefine(c, schema)
	if err != nil {
		return nil, err
	}
	if err = errors.Join(r.Losses...); err != nil && w.onLateLoss != nil {
		err = w.onLateLoss(err)
	}
	if err == nil {
		err = r.Apply()
	}
	if err != nil {
		return nil, err
	}
	c.awaitsStruct = false
	return c, nil
}
