package dom

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/tickwire/tickwire/scripting/internal/bind/uibind/uss"
	"github.com/tickwire/tickwire/scripting/ui"
)

// A sheet is one style sheet, stored as a range of indexes into Tree.rules. A file is read once, however many
// elements use it.
type sheet struct{ first, end int }

func (t *Tree) sheet(file string) (*sheet, error) {
	if known := t.sheets[file]; known != nil {
		return known, nil
	}
	if len(t.sheets) == maxSheets {
		return nil, fmt.Errorf("%s: a module has at most %d style sheets", file, maxSheets)
	}
	text, err := t.readText(file)
	if err != nil {
		return nil, err
	}
	rules, err := uss.Parse(file, text, nil)
	if err != nil {
		return nil, err
	}
	parts := t.parts
	for _, rule := range rules {
		parts += rule.Parts
	}
	if parts > uss.MaxParts {
		return nil, fmt.Errorf("%s: the selectors of all style sheets have more than %d parts", file, uss.MaxParts)
	}
	t.sheets[file] = &sheet{len(t.rules), len(t.rules) + len(rules)}
	t.rules, t.parts = append(t.rules, rules...), parts
	return t.sheets[file], nil
}

// A cascade is the state of selector matching that an element passes to its children.
type cascade struct {
	progress []uss.Progress // for each of the tree's rules
	sheets   []*sheet       // the sheets that apply, with the nearest last
}

// restyle recomputes which rules apply to the element and its descendants.
func (e *Element) restyle() {
	above := cascade{progress: make([]uss.Progress, len(e.tree.rules))}
	for _, ancestor := range e.parent.pathFromRoot() {
		above, _ = above.enter(ancestor)
	}
	e.restyleBelow(above)
	e.tree.version++
}

func (e *Element) restyleBelow(above cascade) {
	here, rules := above.enter(e)
	slices.SortStableFunc(rules, func(a, b *uss.Rule) int { return cmp.Compare(a.Specificity, b.Specificity) })
	e.cascaded = uss.Block{}
	for _, rule := range rules {
		maps.Copy(e.cascaded, rule.Block)
		e.tree.work += 2 + len(rule.Block)
	}
	for _, child := range e.children {
		child.restyleBelow(here)
	}
}

// enter returns the cascade for an element's children, and the rules that match the element, in
// the order of their sheets.
func (c cascade) enter(e *Element) (next cascade, rules []*uss.Rule) {
	t := e.tree
	t.work += elementWork + t.parts*(1+len(e.subject.Classes)/4)/2
	next = cascade{make([]uss.Progress, len(t.rules)), c.sheets}
	picked := make([]bool, len(t.rules))
	for i := range t.rules {
		next.progress[i], picked[i] = t.rules[i].Advance(c.progress[i], &e.subject)
	}
	for _, own := range e.sheets {
		next.sheets = withLast(next.sheets, own)
	}
	for _, s := range next.sheets {
		for i := s.first; i < s.end; i++ {
			if picked[i] {
				rules = append(rules, &t.rules[i])
			}
		}
	}
	return next, rules
}

// withLast returns a new list that has s once, at its end.
func withLast(sheets []*sheet, s *sheet) []*sheet {
	return append(slices.DeleteFunc(slices.Clone(sheets), func(other *sheet) bool { return other == s }), s)
}

// SetStyle sets inline values, which override those of the style sheets. A nil value removes an
// inline value.
func (e *Element) SetStyle(block uss.Block) {
	for p, value := range block {
		if e.inline[p] != value {
			e.tree.version++
		}
		if value == nil {
			delete(e.inline, p)
		} else {
			e.inline[p] = value
		}
	}
}

// Style returns the computed style.
func (e *Element) Style() ui.Style {
	style := uss.Initial()
	for _, next := range e.pathFromRoot() {
		style = next.styleUnder(&style)
		e.tree.work += 4 + len(next.cascaded) + len(next.inline)
	}
	return style
}

func (e *Element) styleUnder(parent *ui.Style) ui.Style {
	style := uss.Inherit(parent)
	if e.kind == ui.Button {
		style.TextAlign = ui.MiddleCenter
	}
	e.cascaded.Apply(&style, parent)
	e.inline.Apply(&style, parent)
	return style
}
