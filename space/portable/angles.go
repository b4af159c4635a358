package portable

import (
	"math"
	"math/big"
)

// Sin returns the sine of x radians.
func Sin(x float64) float64 {
	quarters, rest := reduce(math.Abs(x))
	return withSignOf(x, sineAfter(quarters, rest))
}

// Cos returns the cosine of x radians.
func Cos(x float64) float64 {
	quarters, rest := reduce(math.Abs(x))
	return sineAfter(quarters+1, rest)
}

// Tan returns the tangent of x radians.
func Tan(x float64) float64 {
	quarters, y := reduce(math.Abs(x))
	if s := float64(y * y); s > 1e-14 {
		above := polynomial(s, -1.30936939181383777646e4, 1.15351664838587416140e6, -1.79565251976484877988e7)
		below := polynomial(s, 1, 1.36812963470692954678e4, -1.32089234440210967447e6, 2.50083801823357915839e7, -5.38695755929454629881e7)
		y += float64(y * (s * above / below))
	}
	if quarters&1 == 1 {
		y = -1 / y
	}
	return withSignOf(x, y)
}

// withSignOf returns the value at x of an odd function, given its value y at the magnitude of x.
func withSignOf(x, y float64) float64 {
	if math.Signbit(x) {
		return -y
	}
	return y
}

// sineAfter returns the sine of some quarter turns plus an angle x of at most an eighth of a turn.
func sineAfter(quarters uint64, x float64) (y float64) {
	if s := float64(x * x); quarters&1 == 0 {
		y = x + float64(x*s*polynomial(s, 1.58962301576546568060e-10, -2.50507477628578072866e-8, 2.75573136213857245213e-6,
			-1.98412698295895385996e-4, 8.33333333332211858878e-3, -1.66666666666666307295e-1))
	} else {
		y = 1 - float64(0.5*s) + float64(s*s*polynomial(s, -1.13585365213876817300e-11, 2.08757008419747316778e-9, -2.75573141792967388112e-7,
			2.48015872888517045348e-5, -1.38888888888730564116e-3, 4.16666666666665929218e-2))
	}
	if quarters&2 != 0 {
		return -y
	}
	return y
}

// reduce splits an angle that is not negative into the nearest number of quarter turns and a rest.
// Only the number's last two bits are sure to be right.
func reduce(x float64) (quarters uint64, rest float64) {
	switch {
	case x < 1<<29:
		// The three parts add up to π/4, and are so short that their products with eighths are nearly exact.
		const high, middle, low = 7.85398125648498535156e-1, 3.77489470793079817668e-8, 2.69515142907905952645e-15
		quarters = (uint64(x*(4/math.Pi)) + 1) / 2
		eighths := float64(2 * quarters)
		return quarters, x - float64(eighths*high) - float64(eighths*middle) - float64(eighths*low)
	case x <= math.MaxFloat64:
		return reduceLarge(x)
	}
	return 0, math.NaN()
}

// fourOverPi is 4/π with fourOverPiBits binary places, which is enough for the largest double.
var fourOverPi, _ = new(big.Int).SetString(""+
	"145f306dc9c882a53f84eafa3ea69bb81b6c52b3278872083fca2c757bd778ac36e48dc74849ba5c00c925dd413a3243"+
	"9fc3bd63962534e7dd1046bea5d768909d338e04d68befc827323ac7306a673e93908bf177bf250763ff12fffbc0b301"+
	"fde5e2316b414da3eda6cfd9e4f96136e9e8c7ecd3cbfd45aea4f758fd7cbe2f67a0e73ef14a525d4d7f6bf62", 16)

const fourOverPiBits = 1120

// reduceLarge multiplies in integers, to get the angle in quarter turns with 64 binary places.
func reduceLarge(x float64) (quarters uint64, rest float64) {
	fraction, exponent := math.Frexp(x)
	var turns big.Int
	turns.Mul(big.NewInt(int64(fraction*(1<<53))), fourOverPi)
	turns.Rsh(&turns, uint(fourOverPiBits+53-exponent+1-64))
	places := turns.Uint64()
	quarters = turns.Rsh(&turns, 64).Uint64() + places>>63
	return quarters, float64(float64(int64(places)) * (math.Pi / 2 / (1 << 64)))
}

// Atan returns the arc tangent of x, in radians.
func Atan(x float64) float64 {
	const lost = 6.123233995736765886130e-17 // what a double lacks of π/2
	switch size := math.Abs(x); {
	case size <= 0.66:
		return withSignOf(x, smallAtan(size))
	case size > 1+math.Sqrt2:
		return withSignOf(x, math.Pi/2-smallAtan(1/size)+lost)
	default:
		return withSignOf(x, math.Pi/4+smallAtan((size-1)/(size+1))+lost/2)
	}
}

func smallAtan(x float64) float64 {
	s := float64(x * x)
	above := polynomial(s, -8.750608600031904122785e-1, -1.615753718733365076637e1, -7.500855792314704667340e1,
		-1.228866684490136173410e2, -6.485021904942025371773e1)
	below := polynomial(s, 1, 2.485846490142306297962e1, 1.650270098316988542046e2, 4.328810604912902668951e2,
		4.853903996359136964868e2, 1.945506571482613964425e2)
	return float64(x*(s*above/below)) + x
}

// Atan2 returns the angle of the point x, y, in radians from -π to π.
func Atan2(y, x float64) float64 {
	if !isOrdinary(x) || !isOrdinary(y) {
		return math.Atan2(y, x) // The result is a constant.
	}
	if x < 0 {
		return Atan(y/x) + math.Copysign(math.Pi, y)
	}
	return Atan(y / x)
}

// isOrdinary reports whether x is finite and not zero.
func isOrdinary(x float64) bool { return x != 0 && math.Abs(x) <= math.MaxFloat64 }
