package uss

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/tickwire/tickwire/scripting/ui"
)

// These give the size of each unit, in degrees and as a multiple of the parent's font size.
var (
	angleUnits    = map[string]float64{"": 1, "deg": 1, "grad": 0.9, "rad": 180 / math.Pi, "turn": 360}
	relativeUnits = map[string]float64{"%": 0.01, "em": 1}
)

// parseScaled reads a number with one of the units, and returns it times the unit's size.
func parseScaled(text string, units map[string]float64) (float64, bool) {
	digits := strings.TrimRight(text, "%abcdefghijklmnopqrstuvwxyz")
	size, isKnown := units[text[len(digits):]]
	number, err := parseNumber(digits)
	return number * size, isKnown && err == nil
}

func parseAngle(text string) (float64, error) {
	degrees, ok := parseScaled(text, angleUnits)
	if !ok && text != "none" {
		return 0, fmt.Errorf("%.64q is not an angle such as 45deg", text)
	}
	return degrees, nil
}

// axes splits a value into its x and y, and leaves out any z. A missing y is empty, and "none" gives two of neutral.
func axes(text, neutral string) (x, y string, err error) {
	parts := strings.Fields(text)
	switch {
	case text == "none":
		return neutral, neutral, nil
	case len(parts) == 0 || len(parts) > 3:
		return "", "", fmt.Errorf("expected 1 to 3 values, got %d", len(parts))
	}
	return parts[0], append(parts, "")[1], nil
}

func parseShift(text string) (shift ui.Shift, err error) {
	x, y, err := axes(text, "0")
	if err == nil {
		shift.X, err = ParseLength(x)
	}
	if err == nil {
		shift.Y, err = ParseLength(cmp.Or(y, "0"))
	}
	return shift, err
}

func parseScale(text string) (scale ui.Scale, err error) {
	x, y, err := axes(text, "1")
	if err == nil {
		scale.X, err = parseNumber(x)
	}
	if err == nil {
		scale.Y, err = parseNumber(cmp.Or(y, x))
	}
	return scale, err
}
