package dom

import (
	"errors"
	"slices"
)

// all yields the element and its descendants, parents first.
func (e *Element) all(yield func(*Element) bool) { e.walk(yield) }

func (e *Element) walk(yield func(*Element) bool) bool {
	return yield(e) && !slices.ContainsFunc(e.children, func(child *Element) bool { return !child.walk(yield) })
}

// pathFromRoot returns the element's ancestors from the root down, and then itself.
func (e *Element) pathFromRoot() (line []*Element) {
	for ; e != nil; e = e.parent {
		line = append(line, e)
	}
	slices.Reverse(line)
	return line
}

func (e *Element) size() (count int) {
	for range e.all {
		count++
	}
	return count
}

func (e *Element) height() (levels int) {
	for _, child := range e.children {
		levels = max(levels, child.height())
	}
	return levels + 1
}

// Children returns the element's children. The slice is not a copy, and must not be changed.
func (e *Element) Children() []*Element { return e.children }

// Find returns the first descendant of this name, or nil.
func (e *Element) Find(name string) *Element {
	for found := range e.all {
		e.tree.work++
		if found != e && found.subject.Name == name {
			return found
		}
	}
	return nil
}

// Add moves child from wherever it is to the end of the element's children.
func (e *Element) Add(child *Element) error {
	line := e.pathFromRoot()
	if slices.Contains(line, child) {
		return errors.New("an element cannot be added to itself or to one of its descendants")
	}
	e.tree.work += child.size()
	if len(line)+child.height() > maxDepth {
		return errDeep
	}
	child.unlink()
	child.parent, e.children = e, append(e.children, child)
	child.restyle()
	return nil
}

// Remove detaches the element from its parent, or closes its window. The element can be added again.
func (e *Element) Remove() {
	if e.window != nil {
		change(e, &e.closed, true)
	} else if e.parent != nil {
		e.unlink()
		e.restyle()
	}
}

// Clear removes the children. They can be added again, until the tree is full and deletes them to
// make room.
func (e *Element) Clear() {
	children := e.children
	e.children = nil
	for _, child := range children {
		child.parent = nil
		child.restyle()
	}
	e.tree.cleared = append(e.tree.cleared, children...)
}

// Delete permanently removes the element and its descendants from the tree.
func (e *Element) Delete() {
	t := e.tree
	e.unlink()
	for _, gone := range slices.Collect(e.all) {
		delete(t.elements, gone.id)
		*gone = Element{subject: gone.subject}
		t.work++
	}
}

func (e *Element) unlink() {
	t := e.tree
	list := &t.cleared
	if e.parent != nil {
		list = &e.parent.children
	} else if e.window != nil {
		list = &t.windows
	}
	t.work += len(*list) / 16
	*list = without(*list, e)
	e.parent, e.window, e.closed, e.unwanted, e.modes = nil, nil, false, false, 0
	t.version++
}

// SendToBack makes the element the first of its parent's children, or its window the hindmost.
func (e *Element) SendToBack() {
	list := e.tree.windows
	if e.parent != nil {
		list = e.parent.children
	}
	e.tree.work += len(list) / 16
	if i := slices.Index(list, e); i > 0 {
		copy(list[1:], list[:i])
		list[0] = e
		e.tree.version++
	}
}
