package numeric

import (
	"errors"
	"strconv"
	"strings"
)

// Spaces has the bytes that Lua takes for white space.
const Spaces = " \t\n\v\f\r"

// Parse reads a numeral, which may have a sign, and spaces around it.
func Parse(text string) (float64, bool) {
	text = strings.Trim(text, Spaces)
	digits, negative := cutSign(text)
	// Go also reads "inf", "nan" and "1_000".
	if digits == "" || !IsDigit(digits[0]) && digits[0] != '.' || strings.Contains(digits, "_") {
		return 0, false
	}
	if len(digits) > 2 && digits[0] == '0' && digits[1]|0x20 == 'x' && !strings.ContainsAny(digits, "pP") {
		if !strings.ContainsAny(digits, ".+-") {
			n, ok := ParseInBase(digits[2:], 16)
			if negative {
				n = -n
			}
			return float64(n), ok
		}
		text += "p0"
	}
	number, err := strconv.ParseFloat(text, 64)
	return number, err == nil || errors.Is(err, strconv.ErrRange)
}

// ParseInteger reads a numeral of the source, and reports whether Lua takes it for an integer.
func ParseInteger(numeral string) (int64, bool) {
	if len(numeral) > 2 && numeral[1]|0x20 == 'x' {
		return ParseInBase(numeral[2:], 16)
	}
	n, err := strconv.ParseInt(numeral, 10, 64)
	return n, err == nil
}

// ParseInBase reads an integer, which may have a sign. As in C Lua, the result wraps around
// at 64 bits, so that FFFFFFFFFFFFFFFF is -1.
func ParseInBase(text string, base int) (n int64, ok bool) {
	digits, negative := cutSign(text)
	for i := range len(digits) {
		digit := int64(DigitValue(digits[i], base))
		if digit < 0 {
			return 0, false
		}
		n = n*int64(base) + digit
	}
	if negative {
		n = -n
	}
	return n, digits != ""
}

func cutSign(text string) (digits string, negative bool) {
	if digits, negative = strings.CutPrefix(text, "-"); negative {
		return digits, true
	}
	return strings.TrimPrefix(text, "+"), false
}

// IsDigit reports whether a byte is a decimal digit.
func IsDigit(c byte) bool { return '0' <= c && c <= '9' }

// DigitValue returns the value of a digit in a base up to 36, or -1 if the byte is no such digit.
func DigitValue(c byte, base int) int {
	if 'A' <= c && c <= 'Z' {
		c += 'a' - 'A'
	}
	return strings.IndexByte("0123456789abcdefghijklmnopqrstuvwxyz"[:base], c)
}
