package module

import (
	"math"
	"testing"

	"github.com/tickwire/tickwire/internal/testkit"
)

const everySetting = `[
	{"key": "on", "type": "Bool"}, {"key": "shown", "type": "boolean", "value": true},
	{"key": "range", "type": "number", "value": 5, "min": 1, "max": 10},
	{"key": "tint", "type": "color", "value": "#ff000033"},
	{"key": "mode", "type": "enum", "options": ["near", "weak"], "value": 1},
	{"key": "parts", "type": "maskenum", "options": ["head", "body", "legs"], "value": ["Head", "legs"]}]`

func rgba(r, g, b, a float64) map[string]any { return map[string]any{"r": r, "g": g, "b": b, "a": a} }

func TestDefaultsArePlainValuesThatShareNothing(t *testing.T) {
	m := mustLoad(t, tree{"config.json": everySetting})
	clear(m.DefaultConfig()["tint"].(map[string]any))
	want := map[string]any{"on": false, "shown": true, "range": 5.0, "tint": rgba(1, 0, 0, 0.2), "mode": 1.0, "parts": 5.0}
	testkit.DeepEqual(t, m.DefaultConfig(), want)
	again, _ := m.CheckConfig(want)
	testkit.DeepEqual(t, again, want)
}

func TestCheckConfigClampsAndConverts(t *testing.T) {
	m := mustLoad(t, tree{"config.json": everySetting})
	for _, c := range []struct {
		key         string
		value, want any
	}{
		{"range", 99, 10.0}, {"range", -3.5, 1.0}, {"mode", "NEAR", 0.0}, {"parts", -1, 7.0}, {"parts", "body", 2.0},
		{"parts", []string{}, 0.0}, {"tint", "0f0", rgba(0, 1, 0, 1)}, {"tint", []float64{0, 0, 1}, rgba(0, 0, 1, 1)},
	} {
		config, _ := m.CheckConfig(map[string]any{c.key: c.value})
		testkit.DeepEqual(t, config[c.key], c.want)
	}
	for want, values := range map[string]map[string]any{
		`did you mean "range"`: {"rnage": 1}, "must be a number": {"range": math.NaN()}, "from 0 to 7": {"parts": 8},
		`did you mean "weak"`: {"mode": "waek"}, "hex digits": {"tint": "#12345"},
	} {
		_, err := m.CheckConfig(values)
		testkit.ErrorContains(t, err, want)
	}
}
