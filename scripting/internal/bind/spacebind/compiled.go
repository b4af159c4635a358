package spacebind

// This file describes World:Near and World:Nearest to the compiler of each functions.

import (
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting/internal/bind/values"
	"github.com/tickwire/tickwire/scripting/internal/lua/compiler"
	"github.com/tickwire/tickwire/space"
)

// AddIntrinsics adds the methods that compile to the class World.
func (q *Questions) AddIntrinsics(host *compiler.Host) {
	world := host.Classes["World"]
	world.Methods["Near"] = q.compileSearch(compiler.Entities, func(c *compiler.Call, places *space.Places, s *search) bool {
		q.nearby = places.AppendNear(q.nearby[:0], s.at, s.radius, s.filter)
		return c.SetEntities(q.nearby)
	})
	world.Methods["Nearest"] = q.compileSearch(compiler.EntityOrNil, func(c *compiler.Call, places *space.Places, s *search) bool {
		c.SetEntity(places.Nearest(s.at, s.radius, s.filter))
		return true
	})
}

// A search holds the arguments of one call of Near or Nearest.
type search struct {
	at     components.Position
	radius float32
	filter space.Filter
}

// These are the arguments that compiled code passes to a search.
const (
	radiusArgument   = iota
	ignoreArgument   // an entity or nil
	positionArgument // an entity, or else three axes, each a number or nil
)

func (q *Questions) compileSearch(gives compiler.Result, answer func(*compiler.Call, *space.Places, *search) bool) compiler.Intrinsic {
	return func(b compiler.Builder, arguments []compiler.Value) compiler.Value {
		arguments = b.Arguments(arguments, 4)
		position := compilePosition(b, arguments[1])
		filter, ignore := compileFilter(b, arguments[3])
		s := &search{filter: filter}
		native := compiler.Native{Failure: "it searches with an unusual position, radius or filter", Results: 1, Gives: gives, Ordered: true}
		native.Run = func(c *compiler.Call) bool {
			if !q.readSearch(c, s) {
				return false
			}
			places, cost := q.Source.Places()
			answered := answer(c, places, s)
			c.Charge(questionCost + cost + places.Work()/workPerInstruction)
			return answered
		}
		return b.Call(native, append([]compiler.Value{b.Number(arguments[2]), ignore}, position...)...)[0]
	}
}

func compilePosition(b compiler.Builder, v compiler.Value) []compiler.Value {
	if v = b.Resolve(v); v.IsEntity() {
		return []compiler.Value{b.Entity(v)}
	}
	axes := []compiler.Value{b.Index(v, lua.LString("x")), b.Index(v, lua.LString("y")), b.Constant(lua.LNil)}
	if class := v.Class(); class == nil || len(class.Fields) > 2 {
		axes[2] = b.Index(v, lua.LString("z"))
	}
	return axes
}

func compileFilter(b compiler.Builder, options compiler.Value) (filter space.Filter, ignore compiler.Value) {
	if options.IsNil() {
		return filter, options
	}
	unread := b.Size(options)
	option := func(name string) compiler.Value {
		v := b.Index(options, lua.LString(name))
		if !v.IsNil() {
			unread--
		}
		return v
	}
	filter.With, filter.Without = compileComponents(b, option("with")), compileComponents(b, option("without"))
	if ignore = option("ignore"); !ignore.IsNil() && b.IsOuter(options) {
		ignore = b.Entity(ignore) // If it were nil, the table could have an unknown key in its place.
	}
	if unread != 0 {
		b.Refuse("it searches with options other than with, without and ignore")
	}
	return filter, ignore
}

func compileComponents(b compiler.Builder, names compiler.Value) (found []*ecs.Component) {
	if _, isText := b.Text(names); isText {
		return []*ecs.Component{b.ComponentNamed(names)}
	}
	for i := 0; !names.IsNil() && i < b.Size(names); i++ {
		found = append(found, b.ComponentNamed(b.Index(names, lua.LNumber(i+1))))
	}
	return found
}

// readSearch reads the arguments that vary, and reports whether they are valid.
func (q *Questions) readSearch(c *compiler.Call, s *search) bool {
	var at values.Vector3
	var known bool
	if len(c.In) == positionArgument+1 {
		at, known = q.Source.PositionOf(c.Entity(positionArgument))
	} else {
		for i, axis := range [...]*float64{&at.X, &at.Y, &at.Z} {
			if !c.IsNil(positionArgument + i) {
				*axis, known = c.In[positionArgument+i], true
			}
		}
	}
	s.at, s.radius, s.filter.Ignore = toPosition(at), float32(c.In[radiusArgument]), c.Entity(ignoreArgument)
	isFinite := math.Abs(at.X)+math.Abs(at.Y)+math.Abs(at.Z) <= math.MaxFloat32
	return known && isFinite && c.In[radiusArgument] >= 0 && (s.filter.Ignore != ecs.None || c.IsNil(ignoreArgument))
}
