package dom

import (
	"errors"
	"slices"
)

// Mode is a set of effects that a window has while it is open.
type Mode uint8

// These are the modes.
const (
	Opened      Mode = 1 << iota // the script has opened the window itself, and not only built it
	LocksInput                   // other modules' actions are quiet
	HidesOthers                  // the tree's other windows are not drawn
	Blurs                        // what lies behind the window is blurred
)

var errNoWindow = errors.New("the element is in no window: UI:BuildFromUxml makes one")

func (e *Element) root() *Element { return e.pathFromRoot()[0] }

func (e *Element) isOpenWindow() bool { return e.window != nil && !e.closed && !e.unwanted }

// Open opens the window that the element is in, with these modes. A window that was closed comes to the front.
func (e *Element) Open(modes Mode) error {
	t, root := e.tree, e.root()
	if root.window == nil {
		return errNoWindow
	}
	if root.closed {
		t.work += len(t.windows) / 16
		t.windows = append(without(t.windows, root), root)
	}
	change(root, &root.closed, false)
	change(root, &root.modes, modes|Opened)
	return nil
}

// Close ends the modes of the window that the element is in, and reports whether Open had opened the window.
func (e *Element) Close(hide bool) (wasOpened bool, err error) {
	root := e.root()
	if root.window == nil {
		return false, errNoWindow
	}
	wasOpened = root.hasMode(Opened)
	change(root, &root.modes, 0)
	change(root, &root.closed, root.closed || hide)
	return wasOpened, nil
}

// SetMode changes a mode of the element's window. It reports false, and does nothing, unless Open has opened
// that window.
func (e *Element) SetMode(mode Mode, on bool) bool {
	root := e.root()
	if !root.hasMode(Opened) {
		return false
	}
	modes := root.modes &^ mode
	if on {
		modes |= mode
	}
	change(root, &root.modes, modes)
	return true
}

// SetWanted says whether the element's window is for a match. It reports false, and does nothing, unless that
// window has a frame.
func (e *Element) SetWanted(wanted bool) bool {
	root := e.root()
	if root.window == nil || root.window.Overlay {
		return false
	}
	change(root, &root.unwanted, !wanted)
	return true
}

func (e *Element) hasMode(mode Mode) bool { return e.isOpenWindow() && e.modes&mode != 0 }

// HasMode reports whether any open window has a mode.
func (t *Tree) HasMode(mode Mode) bool {
	return slices.ContainsFunc(t.windows, func(root *Element) bool { return root.hasMode(mode) })
}
