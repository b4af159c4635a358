package mapbind

// This file describes reading the map to the compiler of each functions.

import (
	"math"
	"slices"

	"github.com/tickwire/tickwire/scripting/internal/lua/compiler"
	"github.com/tickwire/tickwire/space"
)

// AddIntrinsics adds the class Map to the classes that the compiler knows, and the method Map to their class World.
func (e *Editor) AddIntrinsics(host *compiler.Host) {
	host.Classes["World"].Methods["Map"] = func(b compiler.Builder, arguments []compiler.Value) compiler.Value {
		b.Arguments(arguments, 1)
		e.read(b, compiler.Number, func(*compiler.Call, *space.Map) bool { return true })
		return b.Constant(e.object)
	}
	size := func(axis int) compiler.Intrinsic {
		return func(b compiler.Builder, _ []compiler.Value) compiler.Value {
			return e.read(b, compiler.Number, func(c *compiler.Call, m *space.Map) bool {
				width, height := m.Size()
				c.Out[0] = float64([...]int{width, height}[axis])
				return true
			})
		}
	}
	host.Classes["Map"] = &compiler.Class{
		Properties: map[string]compiler.Intrinsic{"width": size(0), "height": size(1)},
		Methods:    map[string]compiler.Intrinsic{"IsSolid": e.compileIsSolid, "GetTile": e.compileGetTile},
	}
}

// read calls a Go function with the map and some numbers. A row exits if there is no map, or if a number is NaN.
func (e *Editor) read(b compiler.Builder, gives compiler.Result, answer func(*compiler.Call, *space.Map) bool, numbers ...compiler.Value) compiler.Value {
	native := compiler.Native{Failure: "it asks about a map, a layer or a place that is not there", Results: 1, Gives: gives}
	native.Run = func(c *compiler.Call) bool {
		m := e.maps.Current()
		return m != nil && !slices.ContainsFunc(c.In, math.IsNaN) && answer(c, m)
	}
	return b.Call(native, numbers...)[0]
}

func (e *Editor) compileIsSolid(b compiler.Builder, arguments []compiler.Value) compiler.Value {
	arguments = b.Arguments(arguments, 3)
	return e.read(b, compiler.Bool, func(c *compiler.Call, m *space.Map) bool {
		c.SetBool(m.IsSolid(c.In[0], c.In[1]))
		return true
	}, arguments[1:]...)
}

func (e *Editor) compileGetTile(b compiler.Builder, arguments []compiler.Value) compiler.Value {
	arguments = b.Arguments(arguments, 4)
	name, isNamed := b.Text(arguments[3])
	if isNamed || arguments[3].IsNil() {
		arguments = arguments[:3]
	}
	return e.read(b, compiler.Number, func(c *compiler.Call, m *space.Map) bool {
		layer := space.TopLayer
		var err error
		if isNamed {
			layer, err = m.Layer(name)
		} else if len(c.In) > 2 {
			if layer = int(c.In[2]); float64(layer) != c.In[2] || layer < 1 || layer > m.NumLayers() {
				return false
			}
		}
		if c.Charge(m.NumLayers()); err == nil {
			c.Out[0] = float64(m.GetTile(c.In[0], c.In[1], layer))
		}
		return err == nil
	}, arguments[1:]...)
}
