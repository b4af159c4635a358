package mapfile

import (
	"cmp"
	"fmt"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"
)

// A document is a file that is being read. It keeps the first mistake that is found in it. After a mistake the
// getters of its elements return harmless values, so a reader need not check after each of them.
type document struct {
	name   string
	digest []byte // of its text, followed by those of the files that it uses
	parts  int
	err    error
}

func (d *document) failAt(line int, format string, args ...any) {
	if d.err == nil {
		d.err = fmt.Errorf("%s:%d: %w", d.name, line, fmt.Errorf(format, args...))
	}
}

// An element is an XML element, or a JSON object that stands for one.
type element struct {
	doc        *document
	line       int
	name       string
	attributes []attribute
	children   []*element
	text       []byte
	value      any // the value of a property in JSON
}

type attribute struct{ name, value string }

// add appends a child that begins on a line.
func (e *element) add(name string, line int) *element {
	child := &element{doc: e.doc, line: line, name: name}
	e.children = append(e.children, child)
	child.countPart()
	return child
}

func (e *element) set(name, value string) {
	if e.attributes = append(e.attributes, attribute{name, value}); len(e.attributes) > maxAttributes {
		e.fail("this %.40s has more than the limit of %d attributes", e.name, maxAttributes)
	}
	e.countPart()
}

func (e *element) countPart() {
	if e.doc.parts++; e.doc.parts > maxFileParts {
		e.fail("the file has more than the limit of %d elements and attributes", maxFileParts)
	}
}

func (e *element) fail(format string, args ...any) { e.doc.failAt(e.line, format, args...) }

// all yields the children that have one of some names. It stops once the file has a mistake.
func (e *element) all(names ...string) iter.Seq[*element] {
	return func(yield func(*element) bool) {
		for _, child := range e.children {
			if e.doc.err != nil || slices.Contains(names, child.name) && !yield(child) {
				return
			}
		}
	}
}

// child returns the first child that has one of some names, or nil.
func (e *element) child(names ...string) *element {
	for child := range e.all(names...) {
		return child
	}
	return nil
}

func (e *element) lookup(name string) (value string, found bool) {
	for _, a := range e.attributes {
		if a.name == name {
			return a.value, true
		}
	}
	return "", false
}

// get returns an attribute, or "" if it is missing.
func (e *element) get(name string) string {
	value, _ := e.lookup(name)
	return value
}

// class returns the class of a tile or an object. Tiled 1.9 calls it "class", and other versions "type".
func (e *element) class() string { return cmp.Or(e.get("class"), e.get("type")) }

// number returns an attribute that lies from low to high, or fallback if it is missing.
func (e *element) number(name string, fallback, low, high float64) float64 {
	text, found := e.lookup(name)
	if !found {
		return fallback
	}
	number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if err != nil || !(number >= low && number <= high) {
		e.fail("the %s of this %s is %.40q; it must be a number from %.0f to %.0f", name, e.name, text, low, high)
		return fallback
	}
	return number
}

// distance returns a place or a size on the map, in pixels.
func (e *element) distance(name string, fallback float64) float64 {
	return e.number(name, fallback, -maxDistance, maxDistance)
}

// whole returns a whole number from low to high. A missing attribute counts as 0.
func (e *element) whole(name string, low, high int) int {
	number := e.number(name, 0, float64(low), float64(high))
	if number != math.Trunc(number) {
		e.fail("the %s of this %s is %v; it must be a whole number", name, e.name, number)
	} else if number < float64(low) {
		e.fail("this %s has no %s", e.name, name)
	}
	return max(int(number), low)
}

func (e *element) flag(name string, fallback bool) bool {
	text, found := e.lookup(name)
	if !found {
		return fallback
	}
	truth, err := strconv.ParseBool(text)
	if err != nil {
		e.fail("the %s of this %s is %.40q; it must be true or false", name, e.name, text)
	}
	return truth
}

// choice returns an attribute that is one of some values. The first of them is the default.
func (e *element) choice(name string, values ...string) string {
	value := cmp.Or(e.get(name), values[0])
	if !slices.Contains(values, value) {
		e.fail("the %s of this %s is %.40q; it must be one of %q", name, e.name, value, values)
		return values[0]
	}
	return value
}
