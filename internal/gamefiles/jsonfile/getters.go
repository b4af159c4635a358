package jsonfile

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tickwire/tickwire/internal/suggest"
)

// Text returns the value of a string.
func (n *Node) Text() (string, error) {
	text, _ := n.scalar.(string)
	return text, n.expect(String)
}

// Number returns the value of a number, which is always finite.
func (n *Node) Number() (float64, error) {
	number, _ := n.scalar.(float64)
	return number, n.expect(Number)
}

// Int returns the value of a whole number.
func (n *Node) Int() (int, error) {
	number, ok := n.scalar.(float64)
	if !ok || number != math.Trunc(number) {
		return 0, n.mismatch("a whole number")
	}
	// A number of 2^53 or more may have been rounded during parsing.
	if math.Abs(number) > min(1<<53-1, math.MaxInt) {
		return 0, n.Errorf("the number %v is too large", number)
	}
	return int(number), nil
}

// Bool returns the value of true or false.
func (n *Node) Bool() (bool, error) {
	truth, _ := n.scalar.(bool)
	return truth, n.expect(Bool)
}

// Items returns the items of a list.
func (n *Node) Items() ([]*Node, error) { return n.childrenOf(List) }

// Members returns the members of an object in the order written. Each has its Key.
func (n *Node) Members() ([]*Node, error) { return n.childrenOf(Object) }

// Object returns the members of an object that may have only the keys in known. Keys match in any letter case, and
// the map uses their spelling in known. Any other key is an error.
func (n *Node) Object(known ...string) (map[string]*Node, error) {
	members, err := n.Members()
	if err != nil {
		return nil, err
	}
	byKey := make(map[string]*Node, len(members))
	for _, member := range members {
		key, ok := match(member.Key, known)
		if !ok {
			return nil, member.Errorf("unknown key%s", alternatives(member.Key, known))
		}
		if first := byKey[key]; first != nil {
			return nil, member.Errorf("duplicate key; it is also on line %d, as %q", first.Line, first.Key)
		}
		byKey[key] = member
	}
	return byKey, nil
}

// Choice returns the entry of values that the node's string matches, ignoring letter case.
func (n *Node) Choice(values ...string) (string, error) {
	text, ok := n.scalar.(string)
	if !ok {
		return "", n.mismatch("one of " + quoted(values))
	}
	value, ok := match(text, values)
	if !ok {
		return "", n.Errorf("%q is not one of %s%s", shorten(text), quoted(values), suggest.Hint(text, values))
	}
	return value, nil
}

func (n *Node) childrenOf(kind Kind) ([]*Node, error) {
	if err := n.expect(kind); err != nil {
		return nil, err
	}
	return n.children, nil
}

func (n *Node) expect(kind Kind) error {
	if n.Kind != kind {
		return n.mismatch(kind.String())
	}
	return nil
}

func (n *Node) mismatch(want string) error {
	switch value := n.scalar.(type) {
	case nil:
		return n.Errorf("expected %s, got %s", want, n.Kind)
	case string:
		return n.Errorf("expected %s, got the string %q", want, shorten(value))
	default:
		return n.Errorf("expected %s, got %v", want, value)
	}
}

// match prefers the exact spelling, in case two known names differ only in case.
func match(name string, known []string) (string, bool) {
	if slices.Contains(known, name) {
		return name, true
	}
	for _, candidate := range known {
		if strings.EqualFold(name, candidate) {
			return candidate, true
		}
	}
	return "", false
}

func alternatives(key string, known []string) string {
	if hint := suggest.Hint(key, known); hint != "" || len(known) == 0 {
		return hint
	}
	return "; the keys are " + quoted(known)
}

func quoted(names []string) string {
	all := make([]string, len(names))
	for i, name := range names {
		all[i] = fmt.Sprintf("%q", name)
	}
	return strings.Join(all, ", ")
}
