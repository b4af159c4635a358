package jsonfile

import (
	"fmt"
	"strconv"
	"strings"
)

// Kind is the type of a JSON value.
type Kind uint8

// The kinds of value.
const (
	Null Kind = iota
	Bool
	Number
	String
	List
	Object
)

// String names the kind as a message would: "a number".
func (k Kind) String() string {
	return [...]string{"null", "true or false", "a number", "a string", "a list", "an object"}[k]
}

// Node is one value of a file.
type Node struct {
	Kind Kind
	File string
	Line int    // of the key, for an object's member
	Key  string // as written, for an object's member

	parent   *Node
	index    int // among the parent's children
	scalar   any
	children []*Node
}

// Path returns the keys that lead here, such as "components.Path.points[2]".
// It is empty for the root.
func (n *Node) Path() string {
	if n.parent == nil {
		return ""
	}
	above := n.parent.Path()
	if n.parent.Kind == List {
		return fmt.Sprintf("%s[%d]", above, n.index)
	}
	key := strconv.Quote(shorten(n.Key))
	if n.Key != "" && key == `"`+n.Key+`"` && !strings.ContainsAny(n.Key, ". [") {
		key = n.Key
	}
	if above == "" {
		return key
	}
	return above + "." + key
}

// Errorf returns an error that reads "file:line: path: message". It supports %w.
func (n *Node) Errorf(format string, args ...any) error {
	err := fmt.Errorf(format, args...)
	if path := n.Path(); path != "" {
		return fmt.Errorf("%s:%d: %s: %w", n.File, n.Line, path, err)
	}
	return fmt.Errorf("%s:%d: %w", n.File, n.Line, err)
}

// Value returns the value as nil, bool, float64, string, []any or map[string]any.
func (n *Node) Value() any {
	switch n.Kind {
	case List:
		items := make([]any, len(n.children))
		for i, item := range n.children {
			items[i] = item.Value()
		}
		return items
	case Object:
		members := make(map[string]any, len(n.children))
		for _, member := range n.children {
			members[member.Key] = member.Value()
		}
		return members
	default:
		return n.scalar
	}
}
