package portable

import "math"

// Exp returns e to the power of x.
func Exp(x float64) float64 {
	if !(math.Abs(x) < 750) {
		return math.Exp(x) // The result is 0, infinite or NaN.
	}
	// With x = twos × ln 2 + 16 r, the result is 2^twos × (e^r)^16. math.FMA is exact on every processor.
	const ln2High, ln2Low = 0.69314718055966295651160180568695068359375, 0.28235290563031577122588448175013436025525412068e-12
	twos := math.RoundToEven(x * math.Log2E)
	r := math.FMA(-twos, ln2Low, math.FMA(-twos, ln2High, x)) / 16
	series := 1.0 / 40320
	for _, c := range [...]float64{1.0 / 5040, 1.0 / 720, 1.0 / 120, 1.0 / 24, 1.0 / 6, 1.0 / 2, 1} {
		series = math.FMA(series, r, c)
	}
	excess := float64(r * series) // This is e^r - 1, and each step squares the power.
	for range 3 {
		excess = float64(excess * (excess + 2))
	}
	return math.Ldexp(math.FMA(excess, excess+2, 1), int(twos))
}

// Log returns the natural logarithm of x.
func Log(x float64) float64 {
	if x < 0 || !isOrdinary(x) {
		return math.Log(x) // The result is infinite or NaN.
	}
	const ln2High, ln2Low = 6.93147180369123816490e-1, 1.90821492927058770002e-10
	fraction, exponent := math.Frexp(x)
	if fraction <= math.Sqrt2/2 {
		fraction, exponent = fraction+fraction, exponent-1
	}
	f, twos := fraction-1, float64(exponent)
	s := f / (2 + f)
	s2 := s * s
	s4 := s2 * s2
	series := float64(s2*polynomial(s4, 1.479819860511658591e-1, 1.818357216161805012e-1, 2.857142874366239149e-1, 6.666666666666735130e-1)) +
		float64(s4*polynomial(s4, 1.531383769920937332e-1, 2.222219843214978396e-1, 3.999999999940941908e-1))
	halfSquare := float64(0.5 * f * f)
	return float64(twos*ln2High) - (halfSquare - (float64(s*(halfSquare+series)) + float64(twos*ln2Low)) - f)
}

// Log2 returns the logarithm of x to the base 2.
func Log2(x float64) float64 {
	fraction, exponent := math.Frexp(x)
	if fraction == 0.5 {
		return float64(exponent - 1)
	}
	return float64(Log(fraction)*(1/math.Ln2)) + float64(exponent)
}

// Log10 returns the logarithm of x to the base 10.
func Log10(x float64) float64 { return float64(Log(x) * (1 / math.Ln10)) }

// Pow returns x to the power of y.
func Pow(x, y float64) float64 {
	whole, part := math.Modf(math.Abs(y))
	if !isOrdinary(x) || !isOrdinary(y) || x == 1 || math.Abs(y) == 0.5 || whole >= 1<<63 || x < 0 && part != 0 {
		return math.Pow(x, y) // The result is a constant, or comes from a square root.
	}
	// The result is product × 2^twos, which keeps the steps from overflowing.
	product, twos := 1.0, 0
	if part > 0.5 {
		whole, part = whole+1, part-1
	}
	if part != 0 {
		product = Exp(float64(part * Log(x)))
	}
	square, exponent := math.Frexp(x)
	for n := uint64(whole); n != 0; n >>= 1 {
		if max(exponent, -exponent) > 1<<12 { // The result is beyond every double.
			twos += exponent
			break
		}
		if n&1 == 1 {
			product, twos = product*square, twos+exponent
		}
		if square, exponent = float64(square*square), 2*exponent; square < 0.5 {
			square, exponent = 2*square, exponent-1
		}
	}
	if y < 0 {
		product, twos = 1/product, -twos
	}
	return math.Ldexp(product, twos)
}

// Hypot returns the length of the vector x, y.
func Hypot(x, y float64) float64 {
	if !isOrdinary(x) || !isOrdinary(y) {
		return math.Hypot(x, y) // The result needs no rounding.
	}
	long, short := max(math.Abs(x), math.Abs(y)), min(math.Abs(x), math.Abs(y))
	ratio := short / long
	return float64(long * math.Sqrt(1+float64(ratio*ratio)))
}

// Sinh returns the hyperbolic sine of x.
func Sinh(x float64) float64 {
	if size := math.Abs(x); size > 0.5 {
		power := Exp(size)
		return withSignOf(x, float64((power-1/power)/2))
	}
	s := float64(x * x)
	above := polynomial(s, -0.2630563213397497062819489e2, -0.2894211355989563807284660366e4,
		-0.8991272022039509355398013511e5, -0.6307673640497716991184787251e6)
	return above * x / polynomial(s, 1, -0.173678953558233699533450911e3, 0.1521517378790019070696485176e5, -0.6307673640497716991212077277e6)
}

// Cosh returns the hyperbolic cosine of x.
func Cosh(x float64) float64 {
	power := Exp(math.Abs(x))
	return float64((power + 1/power) / 2)
}

// Tanh returns the hyperbolic tangent of x.
func Tanh(x float64) float64 {
	size := math.Abs(x)
	if size >= 0.625 {
		return withSignOf(x, 1-2/(Exp(2*size)+1))
	}
	s := float64(size * size)
	above := polynomial(s, -9.64399179425052238628e-1, -9.92877231001918586564e1, -1.61468768441708447952e3)
	return withSignOf(x, size+size*s*above/polynomial(s, 1, 1.12811678491632931402e2, 2.23548839060100448583e3, 4.84406305325125486048e3))
}
