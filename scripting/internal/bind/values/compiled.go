package values

// This file describes vectors to the compiler of each functions.

import (
	"maps"
	"math"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/lua/compiler"
)

// A compiledVector is Vector2 or Vector3 in compiled code, where a vector is just its numbers.
type compiledVector struct {
	*class
	compiled *compiler.Class
}

var compiledClasses = describeVectors()

// AddIntrinsics adds Vector2 and Vector3 to the classes that the compiler knows.
func AddIntrinsics(host *compiler.Host) { maps.Copy(host.Classes, compiledClasses) }

func describeVectors() map[string]*compiler.Class {
	described := map[string]*compiler.Class{}
	for _, k := range []kind{vector2, vector3} {
		v := compiledVector{classes[k], &compiler.Class{}}
		*v.compiled = compiler.Class{
			Fields: v.fields, Unpack: v.unpack, Methods: v.describeMethods(), Operators: v.describeOperators(),
			Properties: map[string]compiler.Intrinsic{
				"magnitude":    v.measure(1, func(a, _ tuple) float64 { return a.length() }),
				"sqrMagnitude": v.measure(1, func(a, _ tuple) float64 { return a.dot(a) }),
				"normalized":   v.derive(1, func(a, _ tuple) tuple { return a.normalized() }),
			},
		}
		described[k.String()], described[k.String()+" type"] = v.compiled, v.describeType()
	}
	return described
}

func (v compiledVector) describeType() *compiler.Class {
	global := &compiler.Class{
		Functions: v.describeMethods(), Properties: map[string]compiler.Intrinsic{},
		Operators: map[string]compiler.Intrinsic{"__call": v.make},
	}
	global.Functions["new"] = v.make
	for name, constant := range v.constants {
		global.Properties[name] = func(b compiler.Builder, _ []compiler.Value) compiler.Value {
			return v.build(b, func(i int) compiler.Value { return b.Constant(lua.LNumber(constant[i])) })
		}
	}
	return global
}

func (v compiledVector) describeMethods() map[string]compiler.Intrinsic {
	methods := map[string]compiler.Intrinsic{
		"Dot": v.measure(2, tuple.dot), "Distance": v.measure(2, tuple.distance), "Angle": v.measure(2, tuple.angle),
		"Magnitude": v.measure(1, func(a, _ tuple) float64 { return a.length() }),
		"Normalize": v.derive(1, func(a, _ tuple) tuple { return a.normalized() }),
		"Cross":     v.measure(2, func(a, b tuple) float64 { return a.cross(b)[2] }),
		"Lerp":      v.interpolate,
	}
	if v.kind == vector3 {
		methods["Cross"] = v.derive(2, tuple.cross)
		methods["OnlyXZ"] = v.derive(1, func(a, _ tuple) tuple { return tuple{a[0], 0, a[2]} })
	}
	return methods
}

func (v compiledVector) describeOperators() map[string]compiler.Intrinsic {
	combine := func(operator rune) compiler.Intrinsic {
		return func(b compiler.Builder, operands []compiler.Value) compiler.Value {
			x, y := b.Fields(v.compiled, operands[0]), b.Fields(v.compiled, operands[1])
			return v.build(b, func(i int) compiler.Value { return b.Calculate(x[i], operator, y[i]) })
		}
	}
	scale := func(operator rune) compiler.Intrinsic {
		return func(b compiler.Builder, operands []compiler.Value) compiler.Value {
			vector, factor := operands[0], operands[1]
			if operator == '*' && vector.Class() == nil {
				vector, factor = factor, vector
			}
			x := b.Fields(v.compiled, vector)
			return v.build(b, func(i int) compiler.Value { return b.Calculate(x[i], operator, factor) })
		}
	}
	return map[string]compiler.Intrinsic{
		"__add": combine('+'), "__sub": combine('-'), "__mul": scale('*'), "__div": scale('/'),
		"__eq": func(b compiler.Builder, operands []compiler.Value) compiler.Value {
			return b.Call(compiler.Native{Failure: "it compares vectors that hold NaN", Results: 1, Gives: compiler.Bool, Run: func(c *compiler.Call) bool {
				c.SetBool(tuple.equals(v.operands(c)))
				return !slices.ContainsFunc(c.In, math.IsNaN) // Such a vector is equal only to the very same object.
			}}, v.numbers(b, operands, 2)...)[0]
		},
		"__unm": func(b compiler.Builder, operands []compiler.Value) compiler.Value {
			x := b.Fields(v.compiled, operands[0])
			return v.build(b, func(i int) compiler.Value { return b.Calculate(b.Constant(lua.LNumber(0)), '-', x[i]) })
		},
	}
}

func (v compiledVector) build(b compiler.Builder, field func(i int) compiler.Value) compiler.Value {
	numbers := make([]compiler.Value, len(v.fields))
	for i := range numbers {
		numbers[i] = field(i)
	}
	return b.Tuple(v.compiled, numbers...)
}

func (v compiledVector) make(b compiler.Builder, arguments []compiler.Value) compiler.Value {
	if len(arguments) > len(v.fields) {
		b.Refuse("it passes too many arguments")
	}
	return v.build(b, func(i int) compiler.Value {
		if i >= len(arguments) || arguments[i].IsNil() {
			return b.Constant(lua.LNumber(v.defaults[i]))
		}
		return b.Number(arguments[i])
	})
}

func (v compiledVector) unpack(b compiler.Builder, object compiler.Value, _ lua.LValue) compiler.Value {
	failure := "it uses something that is not a " + v.String() + " as one"
	numbers := b.Call(compiler.Native{Failure: failure, Results: len(v.fields), Run: func(c *compiler.Call) bool {
		if !v.is(c.Object(0)) {
			return false
		}
		t := unwrap(c.Object(0)).tuple
		copy(c.Out, t[:])
		return !slices.ContainsFunc(c.Out, math.IsNaN) // A NaN is left to the interpreter, since it might pass for another type.
	}}, object)
	return b.Shared(b.Tuple(v.compiled, numbers...))
}

// numbers returns the fields of exactly count arguments that are vectors.
func (v compiledVector) numbers(b compiler.Builder, arguments []compiler.Value, count int) (numbers []compiler.Value) {
	for _, vector := range b.Arguments(arguments, count) {
		numbers = append(numbers, b.Fields(v.compiled, vector)...)
	}
	return numbers
}

// operands returns the one or two vectors that the arguments of a call start with.
func (v compiledVector) operands(c *compiler.Call) (a, b tuple) {
	n := len(v.fields)
	for i := range n {
		if a[i] = c.In[i]; len(c.In) >= 2*n {
			b[i] = c.In[n+i]
		}
	}
	return a, b
}

// measure describes a function of one or two vectors that gives a number.
func (v compiledVector) measure(count int, of func(a, b tuple) float64) compiler.Intrinsic {
	native := compiler.Native{Results: 1, Run: func(c *compiler.Call) bool {
		c.Out[0] = of(v.operands(c))
		return true
	}}
	return func(b compiler.Builder, arguments []compiler.Value) compiler.Value {
		return b.Call(native, v.numbers(b, arguments, count)...)[0]
	}
}

// derive describes a function of one or two vectors that gives a vector.
func (v compiledVector) derive(count int, of func(a, b tuple) tuple) compiler.Intrinsic {
	native := compiler.Native{Results: len(v.fields), Run: func(c *compiler.Call) bool {
		result := of(v.operands(c))
		copy(c.Out, result[:])
		return true
	}}
	return func(b compiler.Builder, arguments []compiler.Value) compiler.Value {
		return b.Tuple(v.compiled, b.Call(native, v.numbers(b, arguments, count)...)...)
	}
}

func (v compiledVector) interpolate(b compiler.Builder, arguments []compiler.Value) compiler.Value {
	arguments = b.Arguments(arguments, 3)
	return b.Tuple(v.compiled, b.Call(compiler.Native{Results: len(v.fields), Run: func(c *compiler.Call) bool {
		from, to := v.operands(c)
		result := from.lerp(to, c.In[len(c.In)-1])
		copy(c.Out, result[:])
		return true
	}}, append(v.numbers(b, arguments[:2], 2), b.Number(arguments[2]))...)...)
}
