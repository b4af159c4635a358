package suggest

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

const (
	// maxName bounds the work, which grows with the square of the length.
	maxName  = 256
	maxEdits = 3
)

// Nearest returns the known name that is the fewest edits from name, ignoring letter case, if that name is near
// enough for a typo to be likely. Ties go to the name that sorts first, so the order of known does not matter.
func Nearest(name string, known []string) (string, bool) {
	if name == "" || len(name) > maxName {
		return "", false
	}
	name = strings.ToLower(name)
	length := utf8.RuneCountInString(name)
	// One edit is allowed for each three letters, but always fewer edits than letters: "q" is not a typo for "x".
	fewest := min(max(1, (length+1)/3), maxEdits, length-1)
	best, found := "", false
	for _, candidate := range known {
		if len(candidate) > maxName || utf8.RuneCountInString(candidate) > length+fewest {
			continue
		}
		n := edits(name, strings.ToLower(candidate))
		if n < fewest || n == fewest && (!found || candidate < best) {
			best, fewest, found = candidate, n, true
		}
	}
	return best, found
}

// Hint returns ` (did you mean "x"?)` for the end of an error message, or ""
// if no known name is near.
func Hint(name string, known []string) string {
	if nearest, ok := Nearest(name, known); ok {
		return fmt.Sprintf(" (did you mean %q?)", nearest)
	}
	return ""
}

// edits is the edit distance, except that swapping two adjacent letters, the most common typo, counts as one edit.
func edits(a, b string) int {
	n := levenshtein.ComputeDistance(a, b)
	if n == 2 && swapped([]rune(a), []rune(b)) {
		return 1
	}
	return n
}

func swapped(a, b []rune) bool {
	for i := 0; i+1 < len(a) && len(a) == len(b); i++ {
		if a[i] != b[i] {
			return a[i] == b[i+1] && a[i+1] == b[i]
		}
	}
	return false
}
