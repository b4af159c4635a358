package syntax

import (
	"errors"
	"strconv"
	"strings"
)

const spaces = " \t\n\v\f\r"

// ParseNumber reads a numeral, which may have a sign, and spaces around it.
func ParseNumber(text string) (float64, bool) {
	text = strings.Trim(text, spaces)
	digits, negative := strings.CutPrefix(text, "-")
	if !negative {
		digits = strings.TrimPrefix(digits, "+")
	}
	// Go also reads "inf", "nan" and "1_000".
	if digits == "" || !isDigit(digits[0]) && digits[0] != '.' || strings.Contains(digits, "_") {
		return 0, false
	}
	if len(digits) > 2 && digits[0] == '0' && digits[1]|0x20 == 'x' && !strings.ContainsAny(digits, "pP") {
		if !strings.Contains(digits, ".") {
			n, ok := hexInteger(digits[2:])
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

// parseInteger reads a numeral of the source, and reports whether Lua takes it for an integer.
func parseInteger(numeral string) (int64, bool) {
	if len(numeral) > 2 && numeral[1]|0x20 == 'x' {
		return hexInteger(numeral[2:])
	}
	n, err := strconv.ParseInt(numeral, 10, 64)
	return n, err == nil
}

// hexInteger wraps around at 64 bits, so that 0xFFFFFFFFFFFFFFFF is -1.
func hexInteger(digits string) (int64, bool) {
	var n int64
	for i := range len(digits) {
		digit := hexValue(digits[i])
		if digit < 0 {
			return 0, false
		}
		n = n<<4 | int64(digit)
	}
	return n, true
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// hexValue returns -1 for what is not a hexadecimal digit.
func hexValue(c byte) int {
	switch lower := c | 0x20; {
	case isDigit(c):
		return int(c - '0')
	case 'a' <= lower && lower <= 'f':
		return int(lower-'a') + 10
	}
	return -1
}
