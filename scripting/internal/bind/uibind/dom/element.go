package dom

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/tickwire/tickwire/scripting/internal/bind/uibind/uss"
	"github.com/tickwire/tickwire/scripting/ui"
)

// elementWork is the charge, in instructions, for making or styling an element, not counting the cost of
// matching style rules.
const elementWork = 20

var visibility = uss.Named["visibility"][0]

// Element is a node of a tree. Once it is deleted, only Deleted and Name may be called.
type Element struct {
	// Binding holds the element's Lua objects. This package does not use it.
	Binding any

	tree        *Tree // nil once it is deleted
	id          ui.ID
	kind        ui.Kind
	subject     uss.Subject // its Classes are replaced, never changed, because the trees given to hosts share them
	text, value string
	texture     ui.Texture
	onClick     func()
	onSubmit    func(text string)
	pointer     pointerState
	layout      layoutState

	parent   *Element
	children []*Element
	window   *ui.Window
	closed   bool
	unwanted bool // the script does not want this window shown during a match
	modes    Mode

	sheets           []*sheet
	cascaded, inline uss.Block
}

// Deleted reports whether the element is gone for good.
func (e *Element) Deleted() bool { return e.tree == nil }

// Name returns the name by which selectors and Find match the element.
func (e *Element) Name() string { return e.subject.Name }

// Text returns what the element shows.
func (e *Element) Text() string { return e.text }

// Value returns what is in a text field.
func (e *Element) Value() string { return e.value }

// Visible reports whether the element itself is set to visible, even if an ancestor is hidden.
func (e *Element) Visible() bool {
	return cmp.Or(e.inline[visibility], e.cascaded[visibility]) != ui.Keyword("hidden")
}

// SetName renames the element.
func (e *Element) SetName(name string) error {
	if err := checkLength("a name", name, maxName); err != nil || name == e.subject.Name {
		return err
	}
	e.subject.Name = strings.Clone(name)
	e.restyle()
	return nil
}

// SetText changes what the element shows.
func (e *Element) SetText(text string) error { return e.setString(&e.text, text) }

// SetValue changes what is in a text field.
func (e *Element) SetValue(value string) error { return e.setString(&e.value, value) }

func (e *Element) setString(field *string, text string) error {
	if err := checkLength("a text", text, MaxText); err != nil {
		return err
	}
	e.tree.work += len(text) / 32
	change(e, field, strings.Clone(strings.ToValidUTF8(text, "?"))) // Without the clone, a substring would keep all of a long string alive.
	return nil
}

// SetVisible hides or shows the element and its children.
func (e *Element) SetVisible(visible bool) {
	value := ui.Keyword("hidden")
	if visible {
		value = "visible"
	}
	e.SetStyle(uss.Block{visibility: value})
}

// SetTexture changes the element's picture.
func (e *Element) SetTexture(texture ui.Texture) { change(e, &e.texture, texture) }

// change sets a field. It keeps the tree's version if the value is the same, since many scripts
// set the same value in every frame.
func change[T comparable](e *Element, field *T, value T) {
	if *field != value {
		*field = value
		e.tree.version++
	}
}

// OnClick sets the function that handles the element's clicks, which may be nil.
func (e *Element) OnClick(handler func()) {
	e.onClick = handler
	e.tree.version++
}

// OnSubmit sets the function that hears of the Enter key in a text field.
func (e *Element) OnSubmit(handler func(text string)) { e.onSubmit = handler }

// HasClass reports whether the element has a class.
func (e *Element) HasClass(class string) bool { return slices.Contains(e.subject.Classes, class) }

// EnableClass adds a class or takes it away.
func (e *Element) EnableClass(class string, enable bool) error {
	switch i := slices.Index(e.subject.Classes, class); {
	case enable == (i >= 0):
		return nil
	case enable:
		if err := e.addClass(class); err != nil {
			return err
		}
	default:
		e.subject.Classes = slices.Delete(slices.Clone(e.subject.Classes), i, i+1)
	}
	e.restyle()
	return nil
}

func (e *Element) addClass(class string) error {
	if len(e.subject.Classes) == maxClasses {
		return fmt.Errorf("an element has at most %d classes", maxClasses)
	}
	if err := checkLength("a class", class, maxName); err != nil {
		return err
	}
	e.subject.Classes = append(slices.Clip(e.subject.Classes), strings.Clone(class))
	return nil
}
