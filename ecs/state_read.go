package ecs

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"

	"github.com/tickwire/tickwire/internal/encoding/pack"
)

// ErrBadState is the cause when bytes are not a state that AppendState wrote.
var ErrBadState = errors.New("the saved state is malformed")

// Every index takes at least a byte in a state, except an index that has used up its
// generations. A world needs 2^45 despawns to have maxRetiredIndexes of those.
const maxRetiredIndexes = 1 << 16

// A savedWorld is a parsed and validated state that has not been matched with a world yet.
type savedWorld struct {
	components []*savedComponent
	assets     []string
	indexes    int
	free       []Entity
	tables     []savedTable
	count      int // of entities

	taken []bool // by index
}

type savedComponent struct {
	schema *Schema
	fromGo bool
	rows   componentRows
}

type savedTable struct {
	store      string
	components []*savedComponent
	entities   []Entity
	origins    []uint16
	columns    []*column
}

func readState(state []byte) (*savedWorld, error) {
	r, s := &pack.Reader{Rest: state, Malformed: ErrBadState}, &savedWorld{}
	for range r.Items {
		s.readComponent(r)
	}
	s.assets = r.Texts()
	s.indexes = r.UpTo(min(maxIndex, len(r.Rest)+maxRetiredIndexes), "the number of indexes")
	s.taken = make([]bool, s.indexes+1)
	for range r.Items {
		s.free = append(s.free, s.take(r, Entity(r.Uint())))
	}
	for range r.Items {
		s.readTable(r)
	}
	return s, r.Finish()
}

func (s *savedWorld) readComponent(r *pack.Reader) {
	name, flags := r.Text(), r.Byte()
	options := ComponentOptions{Profile: flags&declaredProfile != 0}
	if flags&declaredVersion != 0 {
		options.Version = r.UpTo(math.MaxInt32, "a component's version")
	}
	fields := make([]Field, r.UpTo(MaxFields, "the number of fields"))
	for i := range fields {
		fields[i] = Field{Name: r.Text(), Kind: Kind(r.Byte()), Send: Audience(r.Byte()), List: r.Bool(), Precision: r.Float(), Values: r.Texts()}
	}
	schema, err := NewSchema(name, fields...)
	if err == nil {
		schema, err = schema.WithOptions(options)
	}
	switch {
	case err != nil:
		r.Fail("%v", err)
	case len(s.components) == MaxComponents:
		r.Fail("it has more than %d components", MaxComponents)
	case slices.ContainsFunc(s.components, func(c *savedComponent) bool { return c.schema.name == name }):
		r.Fail("the component %s is listed twice", name)
	default:
		defaults := schema.readRows(r, 1)
		schema.defaults = Record{schema, defaults.data}
		s.components = append(s.components, &savedComponent{schema: schema, fromGo: flags&declaredInGo != 0})
	}
}

func (s *savedWorld) readTable(r *pack.Reader) {
	t := savedTable{store: r.Text()}
	for range r.Items {
		place := r.Uint()
		if place >= uint64(len(s.components)) || slices.Contains(t.components, s.components[place]) {
			r.Fail("a table cannot have component %d", place)
			return
		}
		t.components = append(t.components, s.components[place])
	}
	if t.entities = make([]Entity, r.Count()); len(t.entities) > 0 {
		s.readRows(r, &t)
	}
	s.tables = append(s.tables, t)
}

func (s *savedWorld) readRows(r *pack.Reader, t *savedTable) {
	n := len(t.entities)
	readRun(r, Ref, entityRun(t.entities))
	for _, e := range t.entities {
		s.take(r, e)
	}
	for origin := range slices.Chunk(r.Take(2*uint64(n)), 2) {
		if t.origins = append(t.origins, binary.LittleEndian.Uint16(origin)); int(t.origins[len(t.origins)-1]) > len(s.assets) {
			r.Fail("an entity has an asset that is not listed")
		}
	}
	for _, c := range t.components {
		rows := c.schema.readRows(r, n)
		t.columns, c.rows = append(t.columns, &rows), append(c.rows, entityColumn{&rows, t.entities})
	}
	s.count += n
}

// take marks an id's index as used. It fails the reader if the id is out of range, or if the index is already used.
func (s *savedWorld) take(r *pack.Reader, e Entity) Entity {
	if i := int(e.Index()); i == 0 || i > s.indexes || s.taken[i] || e>>indexBits > maxGeneration {
		r.Fail("the id %d is out of range, or its index is used twice", e)
	} else {
		s.taken[i] = true
	}
	return e
}
