package dump

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/tickwire/tickwire/ecs"
)

// flushBytes is how much output gathers before it is written.
const flushBytes = 32 << 10

// Write prints the entities in order of id, one a line, with their components in
// order of name. It leaves out the fields for which sent, unless nil, returns false.
func Write(w io.Writer, world *ecs.World, tick uint64, sent func(ecs.Entity, *ecs.Component, *ecs.Field) bool) error {
	p := newPrinter(world, Excerpt{Sent: sent})
	entities := world.Query(ecs.Filter{}).AppendEntities(nil)
	slices.Sort(entities)
	fmt.Fprintf(&p.out, `{"tick": %d, "entities": [`, tick)
	for i, e := range entities {
		if i > 0 {
			p.out.WriteByte(',')
		}
		p.out.WriteString("\n  ")
		p.entity(e)
		if p.out.Len() >= flushBytes {
			if _, err := p.out.WriteTo(w); err != nil {
				return err
			}
		}
	}
	if len(entities) > 0 {
		p.out.WriteByte('\n')
	}
	p.out.WriteString("]}\n")
	_, err := p.out.WriteTo(w)
	return err
}

type printer struct {
	Excerpt
	world  *ecs.World
	byName map[*ecs.Table][]*ecs.Component
	out    bytes.Buffer
	quoter *json.Encoder // writes to out
}

func newPrinter(world *ecs.World, excerpt Excerpt) *printer {
	p := &printer{Excerpt: excerpt, world: world, byName: map[*ecs.Table][]*ecs.Component{}}
	if p.Asset == nil {
		p.Asset = world.AssetOf
	}
	p.quoter = json.NewEncoder(&p.out)
	p.quoter.SetEscapeHTML(false)
	return p
}

func (p *printer) entity(e ecs.Entity) {
	table, row := p.world.Locate(e)
	p.out.WriteString(`{"id": `)
	p.reference(e)
	p.out.WriteString(`, "store": `)
	p.text(table.Store().Name())
	p.out.WriteString(`, "asset": `)
	if asset := p.Asset(e).Name(); asset != "" {
		p.text(asset)
	} else {
		p.out.WriteString("null")
	}
	p.out.WriteString(`, "components": {`)
	for i, c := range p.components(table) {
		p.key(i, c.Name())
		p.record(e, c, table.Peek(c, row))
	}
	p.out.WriteString("}}")
}

func (p *printer) components(table *ecs.Table) []*ecs.Component {
	sorted, known := p.byName[table]
	if !known {
		sorted = slices.Clone(table.Components())
		slices.SortFunc(sorted, func(a, b *ecs.Component) int { return cmp.Compare(a.Name(), b.Name()) })
		p.byName[table] = sorted
	}
	return sorted
}

func (p *printer) record(e ecs.Entity, c *ecs.Component, record ecs.Record) {
	p.out.WriteByte('{')
	printed := 0
	for _, f := range record.Schema().Fields() {
		if p.Sent == nil || p.Sent(e, c, f) {
			p.key(printed, f.Name)
			if f.List {
				p.list(record.List(f))
			} else {
				p.value(record.Get(f))
			}
			printed++
		}
	}
	p.out.WriteByte('}')
}

// key starts the i-th member of an object.
func (p *printer) key(i int, name string) {
	if i > 0 {
		p.out.WriteString(", ")
	}
	p.text(name)
	p.out.WriteString(": ")
}

func (p *printer) value(value any) {
	switch v := value.(type) {
	case bool:
		p.out.WriteString(strconv.FormatBool(v))
	case int32:
		p.out.Write(strconv.AppendInt(p.out.AvailableBuffer(), int64(v), 10))
	case float32:
		p.float(float64(v), 32)
	case float64:
		p.float(v, 64)
	case string:
		p.text(p.shorten(v))
	case ecs.Entity:
		p.reference(v)
	}
}

func (p *printer) list(items ecs.List) {
	p.out.WriteByte('[')
	for i := range items.Len() {
		if i > 0 {
			p.out.WriteString(", ")
		}
		if i > 0 && i == p.MaxItems {
			p.text(fmt.Sprintf("… %d more", items.Len()-i))
			break
		}
		p.value(items.Get(i))
	}
	p.out.WriteByte(']')
}

func (p *printer) reference(e ecs.Entity) {
	if p.world.Alive(e) && (p.Sees == nil || p.Sees(e)) {
		p.out.Write(strconv.AppendUint(p.out.AvailableBuffer(), uint64(e), 10))
	} else {
		p.out.WriteString("null")
	}
}

// float prints the fewest digits that read back as the same float of this many bits.
func (p *printer) float(n float64, bits int) {
	switch size := math.Abs(n); {
	case math.IsNaN(n):
		p.out.WriteString(`"NaN"`)
	case math.IsInf(n, 1):
		p.out.WriteString(`"Infinity"`)
	case math.IsInf(n, -1):
		p.out.WriteString(`"-Infinity"`)
	case size != 0 && size < 1e-6 || size >= 1e21:
		p.out.Write(strconv.AppendFloat(p.out.AvailableBuffer(), n, 'e', -1, bits))
	default:
		p.out.Write(strconv.AppendFloat(p.out.AvailableBuffer(), n, 'f', -1, bits))
	}
}

func (p *printer) text(s string) {
	_ = p.quoter.Encode(s)          // A string always encodes, and a buffer always takes it.
	p.out.Truncate(p.out.Len() - 1) // Encode ends with a newline.
}
