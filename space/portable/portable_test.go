package portable_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/tickwire/tickwire/space/portable"
)

type function func(x, y float64) float64

func unary(f func(float64) float64) function { return func(x, _ float64) float64 { return f(x) } }

// Each function has its counterpart in package math, and the hash of its results on every processor.
var functions = []struct {
	name       string
	ours, math function
	hash       uint64
}{
	{"Sin", unary(portable.Sin), unary(math.Sin), 0xd4eebf37b42ca433},
	{"Cos", unary(portable.Cos), unary(math.Cos), 0x3248a5ce7614cc21},
	{"Tan", unary(portable.Tan), unary(math.Tan), 0xf7938729738907cd},
	{"Atan", unary(portable.Atan), unary(math.Atan), 0xed4962466b9da301},
	{"Atan2", portable.Atan2, math.Atan2, 0xaa4f3bbeedcbd384},
	{"Exp", unary(portable.Exp), unary(math.Exp), 0x15100c892bbac212},
	{"Log", unary(portable.Log), unary(math.Log), 0x8a7f994207d1c6bc},
	{"Log2", unary(portable.Log2), unary(math.Log2), 0x89acc955ef626206},
	{"Log10", unary(portable.Log10), unary(math.Log10), 0xe1280425067179ec},
	{"Pow", portable.Pow, math.Pow, 0xf7f491ce0425c6aa},
	{"Hypot", portable.Hypot, math.Hypot, 0x90a85b3e2bcc0a00},
	{"Sinh", unary(portable.Sinh), unary(math.Sinh), 0x2c895eacf8803da8},
	{"Cosh", unary(portable.Cosh), unary(math.Cosh), 0xcfb04117e1570427},
	{"Tanh", unary(portable.Tanh), unary(math.Tanh), 0x910294df2c7973f3},
}

// arguments yields all pairs of special numbers, and random pairs of all sizes.
func arguments(yield func(x, y float64) bool) {
	special := []float64{0, 0.5, 1, 2, 3, 10, math.Pi, math.Sqrt2 / 2, 700, 745, 750, 1 << 29, 1e22, 1 << 63, 1e-150, 1e150, math.Inf(1), math.NaN()}
	for _, x := range special {
		for _, y := range special {
			_ = yield(x, y) && yield(-x, y) && yield(x, -y) && yield(-x, -y)
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	number := func(exponents int) float64 {
		return math.Ldexp(float64(random.Int64()>>10-1<<52), random.IntN(2*exponents)-exponents-52)
	}
	for range 10000 {
		_ = yield(number(3), number(3)) && yield(number(9), math.Round(number(6))) && yield(number(950), number(3))
	}
}

func TestResultsAreThoseOfPackageMath(t *testing.T) {
	for _, f := range functions {
		for x, y := range arguments {
			got, want := f.ours(x, y), f.math(x, y)
			tolerance := 1e-13*math.Abs(want) + math.SmallestNonzeroFloat64
			if math.Abs(x) >= 1<<29 && (f.name == "Sin" || f.name == "Cos" || f.name == "Tan") {
				tolerance *= 1000 // Package math loses digits of such angles.
			}
			if math.IsNaN(got) != math.IsNaN(want) || math.IsInf(got, 0) != math.IsInf(want, 0) || math.Abs(got-want) > tolerance ||
				!math.IsNaN(got) && math.Signbit(got) != math.Signbit(want) {
				t.Errorf("%s(%v, %v) is %v, want %v", f.name, x, y, got, want)
			}
		}
	}
}

func TestResultsHaveTheSameBitsEverywhere(t *testing.T) {
	for _, f := range functions {
		var hash uint64
		for x, y := range arguments {
			if z := f.ours(x, y); !math.IsNaN(z) {
				hash = (hash ^ math.Float64bits(z)) * 0x9E3779B97F4A7C15
				hash ^= hash >> 32
			}
		}
		if hash != f.hash {
			t.Errorf("the results of %s have the hash %#x, want %#x", f.name, hash, f.hash)
		}
	}
}

func Example() {
	fmt.Println(portable.Sin(1e22), portable.Pow(0.9, 1.0/30))
	// Output: -0.8522008497671888 0.9964941427304151
}
