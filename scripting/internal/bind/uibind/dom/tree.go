package dom

import (
	"fmt"
	"iter"
	"maps"
	"slices"

	"github.com/tickwire/tickwire/scripting/internal/bind/uibind/uss"
	"github.com/tickwire/tickwire/scripting/ui"
)

// These limit the size of a module's UI.
const (
	MaxElements = 1024
	MaxText     = 16 << 10 // bytes in a text or a value
	maxName     = 256      // bytes in a name, a class, a tag or a title
	maxClasses  = 32       // on one element
	maxDepth    = 32
	maxFile     = 256 << 10
	maxSheets   = 64
)

var (
	errFull = fmt.Errorf("a module has at most %d elements: free some with UI:Delete", MaxElements)
	errDeep = fmt.Errorf("elements nest at most %d deep", maxDepth)
)

// Tree holds all of a module's elements, whether they are shown or not.
type Tree struct {
	read     func(path string) ([]byte, error)
	elements map[ui.ID]*Element
	lastID   ui.ID
	windows  []*Element // the roots, from back to front
	cleared  []*Element // the elements that Clear removed and that have not been added again, oldest first
	focus    *Element
	hovered  []*Element // the element under the pointer and its ancestors, from the root down

	sheets map[string]*sheet
	rules  []uss.Rule // the rules of all sheets
	parts  int        // the number of selector parts in those rules

	work           int
	version, drawn uint64
	drawing        []ui.Window // the cached result of Windows, which is valid while drawn equals version
}

// New returns an empty tree, which reads the module's files with read.
func New(read func(path string) ([]byte, error)) *Tree {
	return &Tree{read: read, elements: map[ui.ID]*Element{}, sheets: map[string]*sheet{}}
}

// TakeWork returns the cost, in instructions, of what was done since the last call.
func (t *Tree) TakeWork() int {
	work := t.work
	t.work = 0
	return work
}

// All yields the elements that are not deleted, in any order.
func (t *Tree) All() iter.Seq[*Element] { return maps.Values(t.elements) }

// Create returns a new element that has no parent.
func (t *Tree) Create(kind ui.Kind, text string) (*Element, error) {
	if err := checkLength("a text", text, MaxText); err != nil {
		return nil, err
	}
	e := &Element{kind: kind, subject: uss.Subject{Tag: string(kind)}, inline: uss.Block{}}
	if err := t.adopt(e); err != nil {
		return nil, err
	}
	return e, e.SetText(text)
}

// adopt makes new elements part of the tree.
func (t *Tree) adopt(root *Element) error {
	if err := t.makeRoom(root.size()); err != nil {
		return err
	}
	for e := range root.all {
		t.lastID++
		e.tree, e.id = t, t.lastID
		t.elements[e.id] = e
		t.work += elementWork
	}
	root.restyle()
	return nil
}

// makeRoom makes room for count new elements. If the tree is too full, it deletes elements that Clear has
// removed, so that a list can be cleared and refilled any number of times.
func (t *Tree) makeRoom(count int) error {
	missing, spare := len(t.elements)+count-MaxElements, 0
	for ; missing > 0; spare++ {
		if spare == len(t.cleared) {
			return errFull
		}
		missing -= t.cleared[spare].size()
	}
	for range spare {
		t.cleared[0].Delete()
	}
	return nil
}

// Show opens a window for an element that has no parent. It replaces any other window of that name.
func (t *Tree) Show(root *Element, window ui.Window) error {
	if err := checkLength("a window's id or title", window.Name+window.Title, maxName); err != nil {
		return err
	}
	for _, other := range t.windows {
		if window.Name != "" && other.window.Name == window.Name {
			other.Delete()
			break
		}
	}
	root.window = &window
	t.windows = append(t.windows, root)
	t.version++
	return nil
}

func checkLength(what, text string, limit int) error {
	if len(text) > limit {
		return fmt.Errorf("%s has at most %d bytes, got %d", what, limit, len(text))
	}
	return nil
}

func without(list []*Element, e *Element) []*Element {
	if i := slices.Index(list, e); i >= 0 {
		return slices.Delete(list, i, i+1)
	}
	return list
}
