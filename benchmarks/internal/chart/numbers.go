package chart

import (
	"fmt"
	"math"
	"strconv"
)

// Rounded formats a value with three significant digits, or two if it is below 1. It keeps all
// digits before the point, and never uses an exponent.
func Rounded(value float64) string {
	if value <= 0 || value >= 100 {
		return Grouped(int(math.Round(value)))
	}
	decimals := 2 - int(math.Floor(math.Log10(value)))
	if value < 1 {
		decimals--
	}
	return strconv.FormatFloat(value, 'f', decimals, 64)
}

// Grouped puts commas between thousands.
func Grouped(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", Grouped(n/1000), n%1000)
}
