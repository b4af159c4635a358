package chart

import "testing"

func TestRounding(t *testing.T) {
	for value, want := range map[float64]string{0: "0", 0.000123: "0.00012", 0.604: "0.60", 9.816: "9.82", 14.04: "14.0", 999.6: "1,000", 1_002_003: "1,002,003"} {
		if got := Rounded(value); got != want {
			t.Errorf("%v gives %s, not %s", value, got, want)
		}
	}
}
