package suggest_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/internal/suggest"
)

func TestNearestFindsSlipsAndNothingElse(t *testing.T) {
	known := []string{"Health", "Position", "max", "mix", "x", "y", "здоровье"}
	for name, want := range map[string]string{
		"HEALTH": "Health", "Helth": "Health", "Postiion": "Position", "mxa": "max", "X": "x",
		"mux": "max", "xx": "x", "здаровье": "здоровье",
		"q": "", "": "", "Velocity": "", strings.Repeat("Health", 1<<20): "",
	} {
		for range 2 {
			if got, ok := suggest.Nearest(name, known); got != want || ok != (want != "") {
				t.Errorf("Nearest(%.20q, %q) = %q, %v; want %q", name, known, got, ok, want)
			}
			slices.Reverse(known)
		}
	}
}

func ExampleHint() {
	known := []string{"Health", "Position"}
	fmt.Println("unknown component Helth" + suggest.Hint("Helth", known))
	fmt.Println("unknown component Mana" + suggest.Hint("Mana", known))
	// Output:
	// unknown component Helth (did you mean "Health"?)
	// unknown component Mana
}
