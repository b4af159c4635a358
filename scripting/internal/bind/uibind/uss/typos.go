package uss

import (
	"fmt"

	"github.com/tickwire/tickwire/internal/suggest"
)

// Typos collects a warning for each unknown name that is close to a known name, and for each value that is
// passed over. Other unknown names get no warning, since files from Unity's editor are full of such names.
//
// A nil *Typos collects nothing. Running modules use nil, because the search for similar names is not charged to
// a script's budget.
type Typos struct{ Warnings []string }

// Note warns of an unknown name on a line of a file, if it looks misspelt. effect is the part of the warning
// that says how the unknown name is treated.
func (s *Typos) Note(file string, line int, name, effect string, known []string) {
	if s == nil {
		return
	}
	if hint := suggest.Hint(name, known); hint != "" {
		s.warn(file, line, fmt.Sprintf("%q %s%s", name, effect, hint))
	}
}

func (s *Typos) warn(file string, line int, text string) {
	if s != nil {
		s.Warnings = append(s.Warnings, fmt.Sprintf("%s:%d: %s", file, line, text))
	}
}
