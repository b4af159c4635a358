package stdlib

// This file prints numbers as C's printf does. Go's fmt differs in %g, %a, the
// flag # and negative numbers in other bases.

import (
	"math"
	"strconv"
	"strings"
)

func integerFlags(letter byte) string {
	switch letter {
	case 'd', 'i':
		return "-+ 0"
	case 'u':
		return "-0"
	}
	return "-#0"
}

func (d directive) sign(negative bool) string {
	switch {
	case negative:
		return "-"
	case d.has('+'):
		return "+"
	case d.has(' '):
		return " "
	}
	return ""
}

func (d directive) withoutZeros() directive {
	d.flags = strings.ReplaceAll(d.flags, "0", "")
	return d
}

// addNumeral is pad for a numeral. It writes capitals if the directive's letter is a capital.
func (d directive) addNumeral(out *buffer, prefix, body string) {
	if d.letter == toUpper(d.letter) {
		prefix, body = strings.ToUpper(prefix), strings.ToUpper(body)
	}
	d.pad(out, prefix, body)
}

func (d directive) addInteger(out *buffer, number int64) {
	prefix, magnitude, base := "", uint64(number), 10
	switch d.letter {
	case 'd', 'i':
		if prefix = d.sign(number < 0); number < 0 {
			magnitude = -magnitude
		}
	case 'o':
		base = 8
	case 'x', 'X':
		if base = 16; d.has('#') && number != 0 {
			prefix = "0x"
		}
	}
	digits := strconv.FormatUint(magnitude, base)
	if d.precision >= 0 {
		digits = strings.TrimPrefix(digits, "0")
		digits = strings.Repeat("0", max(d.precision-len(digits), 0)) + digits
		d = d.withoutZeros()
	}
	if base == 8 && d.has('#') && !strings.HasPrefix(digits, "0") {
		digits = "0" + digits
	}
	d.addNumeral(out, prefix, digits)
}

func (d directive) addFloat(out *buffer, x float64) {
	prefix := d.sign(math.Signbit(x) && !math.IsNaN(x))
	switch x = math.Abs(x); {
	case math.IsNaN(x):
		d.withoutZeros().addNumeral(out, prefix, "nan")
	case math.IsInf(x, 1):
		d.withoutZeros().addNumeral(out, prefix, "inf")
	case toLower(d.letter) == 'a':
		out.c.charge(numberCost)
		d.addNumeral(out, prefix+"0x", d.withPoint(hexFloat(x, d.precision), "p"))
	default:
		// Exact digits take long arithmetic, the more so the farther a number is from 1.
		_, exponent := math.Frexp(x)
		out.c.charge(2*numberCost + d.precision + max(exponent, -exponent))
		d.addNumeral(out, prefix, d.withPoint(d.decimal(x), "e"))
	}
}

// withPoint gives a numeral the point that the flag # asks for.
func (d directive) withPoint(numeral, exponentMark string) string {
	if !d.has('#') || strings.Contains(numeral, ".") {
		return numeral
	}
	if strings.Contains(numeral, exponentMark) {
		return strings.Replace(numeral, exponentMark, "."+exponentMark, 1)
	}
	return numeral + "."
}

func (d directive) decimal(x float64) string {
	precision := d.precision
	if precision < 0 {
		precision = 6
	}
	if letter := toLower(d.letter); letter != 'g' {
		return strconv.FormatFloat(x, letter, precision, 64)
	}
	precision = max(precision, 1)
	digits, suffix, _ := strings.Cut(strconv.FormatFloat(x, 'e', precision-1, 64), "e")
	if exponent, _ := strconv.Atoi(suffix); exponent >= -4 && exponent < precision {
		digits, suffix = strconv.FormatFloat(x, 'f', precision-1-exponent, 64), ""
	} else {
		suffix = "e" + suffix
	}
	if !d.has('#') && strings.Contains(digits, ".") {
		digits = strings.TrimSuffix(strings.TrimRight(digits, "0"), ".")
	}
	return digits + suffix
}

// hexFloat prints a finite x without sign or 0x. A negative precision means as many digits as it takes.
func hexFloat(x float64, precision int) string {
	const fractionBits, fractionDigits, bias = 52, 13, 1023
	bits := math.Float64bits(x)
	mantissa, exponent := bits&(1<<fractionBits-1), int(bits>>fractionBits)-bias
	switch {
	case x == 0:
		exponent = 0
	case exponent == -bias:
		exponent++
	default:
		mantissa |= 1 << fractionBits
	}
	if precision >= 0 && precision < fractionDigits {
		unit := float64(uint64(1) << (4 * (fractionDigits - precision)))
		mantissa = uint64(math.RoundToEven(float64(mantissa)/unit) * unit)
	}
	digits := strconv.FormatUint(1<<(fractionBits+4)|mantissa, 16)[1:] // the extra bit keeps leading zeros
	fraction := strings.TrimRight(digits[1:], "0")
	fraction += strings.Repeat("0", max(precision-len(fraction), 0))
	numeral := strings.TrimSuffix(digits[:1]+"."+fraction, ".") + "p"
	if exponent >= 0 {
		numeral += "+"
	}
	return numeral + strconv.Itoa(exponent)
}
