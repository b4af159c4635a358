package uss

import (
	"fmt"

	"github.com/tickwire/tickwire/internal/suggest"
)

// Typos collects a warning for each unknown name that is close to a known one. Other
// unknown names get none, since files from Unity's editor are full of them.
//
// A nil *Typos collects nothing. Running modules use nil, because they are not charged for the
// search.
type Typos struct{ Warnings []string }

// Note warns of an unknown name on a line of a file, if it looks misspelt. effect says what
// becomes of the name.
func (s *Typos) Note(file string, line int, name, effect string, known []string) {
	if s == nil {
		return
	}
	if hint := suggest.Hint(name, known); hint != "" {
		s.Warnings = append(s.Warnings, fmt.Sprintf("%s:%d: %q %s%s", file, line, name, effect, hint))
	}
}
