package uss

import (
	"fmt"

	"github.com/tickwire/tickwire/internal/suggest"
)

// Slips collects a warning for each unknown name that is close to a known one. Other
// unknown names get none, since files from Unity's editor are full of them.
//
// A nil *Slips does not look. That is for running modules, which are not charged for it.
type Slips struct{ Warnings []string }

// Note takes an unknown name on a line of a file. fate says what becomes of it.
func (s *Slips) Note(file string, line int, name, fate string, known []string) {
	if s == nil {
		return
	}
	if hint := suggest.Hint(name, known); hint != "" {
		s.Warnings = append(s.Warnings, fmt.Sprintf("%s:%d: %q %s%s", file, line, name, fate, hint))
	}
}
