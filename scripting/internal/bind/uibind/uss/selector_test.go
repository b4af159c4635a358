package uss

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

// The pattern is the oracle. The product does without package regexp, which would weigh on the browser client.
func FuzzSplitTests(f *testing.F) {
	for _, word := range []string{"*", "Label.big#title", "*.a*b", "#é-٣_", ".", "a.", "..a", ".*", ">", "a:hover", "a\xff"} {
		f.Add(word)
	}
	pattern := regexp.MustCompile(`\*|[.#]?[-_\pL\pN]+`)
	f.Fuzz(func(t *testing.T, word string) {
		want := pattern.FindAllString(word, -1)
		if got, ok := splitTests(word); ok != (strings.Join(want, "") == word) || ok && !slices.Equal(got, want) {
			t.Errorf("%q: got %q and %v, want %q", word, got, ok, want)
		}
	})
}
