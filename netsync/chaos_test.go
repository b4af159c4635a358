package netsync_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
)

var (
	stores    = []string{ecs.MainStore, "units", "secrets"}
	oddFloats = []float64{math.NaN(), math.Inf(1), math.Inf(-1), 3e38, -1e20, 1e-30, math.Copysign(0, -1), 327.67, -327.66, 10737418, 10737419}
)

// chaos makes random edits of every kind to a game.
type chaos struct {
	*game
	*rand.Rand
	custom  []*ecs.Component
	assets  []*ecs.Template
	objects []ecs.Entity // some are dead
}

func pick[T any](c *chaos, items []T) T { return items[c.IntN(len(items))] }

func newChaos(g *game, seed uint64) *chaos {
	c := &chaos{game: g, Rand: rand.New(rand.NewPCG(seed, 1)), assets: []*ecs.Template{nil}}
	for range 4 {
		c.define()
	}
	c.defineAsset("first")
	c.defineAsset("second")
	g.AddVisibilityRule(c.custom[0], func(player, object ecs.Entity) bool {
		return (uint64(player)+uint64(object)+g.Now().Number/5)%3 != 0
	})
	for range 12 {
		c.spawnOne()
	}
	return c
}

func (c *chaos) schema(name string) *ecs.Schema {
	fields := make([]ecs.Field, c.IntN(9))
	for i := range fields {
		f := ecs.Field{Name: fmt.Sprint("f", i), Kind: ecs.Kind(min(c.IntN(8), 6)), List: c.IntN(3) == 0, Send: ecs.Audience(max(c.IntN(6)-2, 0))}
		switch f.Kind {
		case ecs.Enum:
			f.Values = []string{"a", "b", "c"}
		case ecs.Float, ecs.Double:
			f.Precision = pick(c, []float64{0, 0.01, 0.3, 5})
		}
		if f.Kind != ecs.Ref && c.IntN(3) == 0 {
			f.Default = c.value(&f)
		}
		fields[i] = f
	}
	schema, err := ecs.NewSchema(name, fields...)
	testkit.NoError(c.T, err)
	return schema
}

func (c *chaos) define() {
	component, err := c.world.Define(c.schema(fmt.Sprint("Custom", len(c.custom))))
	testkit.NoError(c.T, err)
	c.custom = append(c.custom, component)
}

func (c *chaos) defineAsset(name string) {
	asset, err := c.world.DefineAsset(name, pick(c, stores), net{}, c.patch(), c.patch(), c.builtin())
	testkit.NoError(c.T, err)
	c.assets = append(slices.DeleteFunc(c.assets, func(t *ecs.Template) bool { return t.Name() == name }), asset)
}

// target returns an object, a player or None.
func (c *chaos) target() ecs.Entity {
	if len(c.objects) == 0 || c.IntN(8) == 0 {
		return c.player()
	}
	return pick(c, c.objects)
}

func (c *chaos) player() ecs.Entity { return pick(c, append(c.Players(), ecs.None)) }

func (c *chaos) item(f *ecs.Field) any {
	switch f.Kind {
	case ecs.Bool:
		return c.IntN(2) == 0
	case ecs.Int:
		return pick(c, []int32{c.Int32N(9), -c.Int32N(70000), math.MinInt32, math.MaxInt32, 32766, 32767, 0})
	case ecs.String:
		return strings.Repeat(pick(c, []string{"é", "text ", "\x00"}), c.IntN(3)*c.IntN(40))
	case ecs.Enum:
		return pick(c, f.Values)
	case ecs.Ref:
		return c.target()
	}
	if f.Kind == ecs.Double && c.IntN(20) == 0 {
		return 1e300
	}
	return pick(c, []float64{c.NormFloat64(), 500 * c.NormFloat64(), pick(c, oddFloats)})
}

func (c *chaos) value(f *ecs.Field) any {
	if !f.List {
		return c.item(f)
	}
	items := make([]any, c.IntN(4)*c.IntN(6))
	for i := range items {
		items[i] = c.item(f)
	}
	return items
}

func (c *chaos) patch() ecs.Patch {
	component, fields := pick(c, c.custom), ecs.Fields{}
	for _, f := range component.Schema().Fields() {
		if c.IntN(2) == 0 {
			fields[f.Name] = c.value(f)
		}
	}
	patch, err := component.Patch(fields)
	testkit.NoError(c.T, err)
	return patch
}

func (c *chaos) tag() net {
	return net{To: components.Recipients(max(c.IntN(5)-2, 0)), Always: c.IntN(4) == 0}
}

func (c *chaos) builtin() any {
	at := position{X: 20 * c.Float32(), Y: 20 * c.Float32()}
	return pick(c, []any{
		at, at, components.Velocity{X: 30*c.Float32() - 15}, components.Sight{Radius: 12 * c.Float32()},
		owner{Player: c.player()}, owner{Player: c.player()}, components.Team{ID: c.Int32N(3)},
		Pointer{c.target(), []ecs.Entity{c.target(), c.target()}},
	})
}

func (c *chaos) spawnOne() {
	values := []any{c.patch(), c.builtin(), c.builtin(), c.builtin(), c.tag()}
	e, err := c.world.Store(pick(c, stores)).Spawn(pick(c, c.assets), values[c.IntN(6):]...)
	testkit.NoError(c.T, err)
	c.objects = append(c.objects, e)
}

func (c *chaos) edit() {
	e := c.target()
	switch n := c.IntN(100); {
	case n < 12:
		c.spawnOne()
	case n < 16 && c.Views().Of(c.player()) != nil:
		c.Views().Of(pick(c, c.Players())).SetHidden(c.world.Store(pick(c, stores)), c.IntN(3) == 0)
	case !c.world.Alive(e):
		c.objects = slices.DeleteFunc(c.objects, func(other ecs.Entity) bool { return other == e })
	case n < 22 && c.Views().Of(e) == nil:
		c.world.Despawn(e)
	case n < 30:
		table, _ := c.world.Locate(e)
		if all := table.Components(); len(all) > 0 {
			if component := pick(c, all); component.Name() != "Player" {
				c.world.Remove(e, component)
			}
		}
	case n < 60:
		testkit.NoError(c.T, c.world.Add(e, pick(c, []any{c.patch(), c.builtin(), c.builtin(), c.tag()})))
	default:
		for _, component := range c.custom {
			if record, fields := c.world.Get(e, component), component.Schema().Fields(); record.Valid() && len(fields) > 0 {
				c.editField(record, pick(c, fields))
			}
		}
	}
}

func (c *chaos) editField(record ecs.Record, f *ecs.Field) {
	if !f.List || c.IntN(6) == 0 {
		testkit.NoError(c.T, record.Set(f, c.value(f)))
		return
	}
	switch list := record.List(f); {
	case list.Len() == 0 || c.IntN(2) == 0:
		testkit.NoError(c.T, list.Insert(c.IntN(list.Len()+1), c.item(f)))
	case c.IntN(2) == 0:
		list.Delete(c.IntN(list.Len()))
	default:
		testkit.NoError(c.T, list.Set(c.IntN(list.Len()), c.item(f)))
	}
}

// upheaval now and then makes an edit that touches many objects, or the schemas.
func (c *chaos) upheaval() {
	switch c.IntN(120) {
	case 0:
		c.world.Store(pick(c, stores)).Clear()
	case 1:
		c.define()
	case 2:
		testkit.NoError(c.T, c.world.Redefine(c.schema(pick(c, c.custom).Name())))
	case 3:
		c.defineAsset("first")
	}
}

// spread uses up indexes, so that the next objects land in another shard.
func (c *chaos) spread() {
	filler, err := c.world.NewTemplate("filler")
	testkit.NoError(c.T, err)
	testkit.NoError(c.T, c.world.SpawnBatch(filler, 33000, nil))
}
