package uss

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

const maxSteps = 16 // Progress has one bit for each step, in a uint16.

// Selector matches elements. Its last step matches the element, and the earlier steps match
// ancestors.
type Selector struct {
	steps []step
	// Specificity ranks selectors as in CSS: by their number of #names, then of .classes, then of types.
	Specificity int64
	// Parts is the number of the selector's tests, which bounds the work of one Advance.
	Parts int
}

type step struct {
	child bool // the element must be a child of the previous step's element, not just a descendant
	tests []string
}

// Subject is what selectors know of an element.
type Subject struct {
	Tag, Name string
	Classes   []string
}

// Progress records how much of a selector has matched at an element. here has a bit for each step that the
// element matches, and above has a bit for each step that the element or an ancestor matches. Passing a Progress
// down the tree avoids backtracking.
type Progress struct{ here, above uint16 }

// Advance returns an element's progress, given its parent's, and whether the selector matches the
// element.
func (s *Selector) Advance(parent Progress, subject *Subject) (Progress, bool) {
	var here uint16
	for i, step := range s.steps {
		before := parent.above
		if step.child {
			before = parent.here
		}
		if (i == 0 || before>>(i-1)&1 == 1) && step.matches(subject) {
			here |= 1 << i
		}
	}
	return Progress{here, parent.above | here}, here>>(len(s.steps)-1) == 1
}

func (s step) matches(subject *Subject) bool {
	return !slices.ContainsFunc(s.tests, func(test string) bool { return !passes(test, subject) })
}

func passes(test string, subject *Subject) bool {
	switch test[0] {
	case '#':
		return subject.Name == test[1:]
	case '.':
		return slices.Contains(subject.Classes, test[1:])
	}
	return test == "*" || test == "VisualElement" || test == subject.Tag // every element is a VisualElement
}

var weights = map[byte]int64{'#': 1 << 40, '.': 1 << 20, '*': 0}

// splitTests cuts a word such as "Label.big#title" into its tests.
func splitTests(word string) (tests []string, ok bool) {
	for word != "" {
		rest, isAny := strings.CutPrefix(word, "*")
		if !isAny {
			name := word
			if word[0] == '.' || word[0] == '#' {
				name = word[1:]
			}
			if rest = strings.TrimLeftFunc(name, isInName); rest == name {
				return nil, false
			}
		}
		tests, word = append(tests, word[:len(word)-len(rest)]), rest
	}
	return tests, true
}

func isInName(r rune) bool { return r == '-' || r == '_' || unicode.IsLetter(r) || unicode.IsNumber(r) }

func parseSelector(text string) (Selector, error) {
	var s Selector
	wrong := fmt.Errorf("the selector %.64q is not made of Type, .class, #name and *, joined by spaces or >", text)
	child := false
	for word := range strings.FieldsSeq(strings.ReplaceAll(text, ">", " > ")) {
		if word == ">" && !child && len(s.steps) > 0 {
			child = true
			continue
		}
		tests, ok := splitTests(word)
		if !ok {
			return s, wrong
		}
		s.add(step{child, tests})
		child = false
	}
	if child || len(s.steps) == 0 {
		return s, wrong
	}
	if len(s.steps) > maxSteps {
		return s, fmt.Errorf("the selector %.64q has more than %d steps", text, maxSteps)
	}
	return s, nil
}

func (s *Selector) add(next step) {
	s.steps = append(s.steps, next)
	s.Parts += len(next.tests)
	for _, test := range next.tests {
		weight, found := weights[test[0]]
		if !found {
			weight = 1
		}
		s.Specificity += weight
	}
}
