package vm

import (
	"regexp"
	"strconv"
	"strings"
	"testing"
)

// The pattern is the oracle. The product does without package regexp, which would weigh on the browser client.
func FuzzCutPosition(f *testing.F) {
	for _, text := range []string{
		"", "game.lua:12: oops", "a:1: b:2: c", `C:\game.lua:3: x`, ":1: x", "::1: x", "a:: x", "a:1:x", "a:1x2: x", "a:-1: x",
		"a: b:7: ", "a\nb:1: x", "a:1: x\ny", "é\xff:1: x", "a:99999999999999999999: x",
		strings.Repeat("a", maxPosition-4) + ":1: x", strings.Repeat("a", maxPosition-3) + ":1: x",
	} {
		f.Add(text)
	}
	pattern := regexp.MustCompile(`^(.+?):(\d+): `)
	f.Fuzz(func(t *testing.T, text string) {
		file, line, message, found := cutPosition(text)
		match := pattern.FindStringSubmatch(text[:min(len(text), maxPosition)])
		if found != (match != nil) {
			t.Fatalf("%q: found is %v", text, found)
		} else if !found {
			return
		}
		if want, _ := strconv.Atoi(match[2]); file != match[1] || line != want || message != text[len(match[0]):] {
			t.Errorf("%q: got %q, %d and %q", text, file, line, message)
		}
	})
}
