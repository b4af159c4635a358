package module

import (
	"fmt"
	"strings"

	"github.com/tickwire/tickwire/internal/gamefiles/jsonfile"
	"github.com/tickwire/tickwire/internal/suggest"
	"github.com/tickwire/tickwire/internal/wire/modmsg"
)

// members returns an object's members that are not null, keyed by their spelling in known. Other
// tools add keys of their own, so an unknown key is ignored, with a warning if it looks misspelt.
func (m *Module) members(object *jsonfile.Node, known ...string) (map[string]*jsonfile.Node, error) {
	all, err := object.Members()
	found := map[string]*jsonfile.Node{}
	for _, member := range all {
		key, ok := spelling(strings.TrimSpace(member.Key), known)
		if first := found[key]; first != nil {
			return nil, member.Errorf("this key is already set on line %d", first.Line)
		}
		if ok && member.Kind != jsonfile.Null {
			found[key] = member
		}
	}
	for _, member := range all {
		_, ok := spelling(strings.TrimSpace(member.Key), known)
		if meant, near := suggest.Nearest(member.Key, known); !ok && near && found[meant] == nil {
			m.warn(member.Errorf("this key is not used; did you mean %q?", meant))
		}
	}
	return found, err
}

func optional[T any](n *jsonfile.Node, into *T, read func(*jsonfile.Node) (T, error)) (err error) {
	if n != nil {
		*into, err = read(n)
	}
	return err
}

func required[T any](object *jsonfile.Node, keys map[string]*jsonfile.Node, key string, into *T, read func(*jsonfile.Node) (T, error)) error {
	if keys[key] != nil {
		return optional(keys[key], into, read)
	}
	members, _ := object.Members() // This cannot fail, since the same call produced keys.
	for _, member := range members {
		if _, near := suggest.Nearest(member.Key, []string{key}); near && member.Kind != jsonfile.Null {
			return member.Errorf("%q is missing; is this meant to be it?", key)
		}
	}
	return object.Errorf("%q is missing", key)
}

func asName(n *jsonfile.Node) (string, error) {
	text, err := n.Text()
	if text = strings.TrimSpace(text); err == nil && !modmsg.IsName(text) {
		err = n.Errorf("must be one line of 1 to %d bytes", modmsg.MaxName)
	}
	return text, err
}

// asLabel reads a string. It also accepts a number, as in "Version": 2.
func asLabel(n *jsonfile.Node) (string, error) {
	if n.Kind == jsonfile.Number {
		return fmt.Sprint(n.Value()), nil
	}
	return n.Text()
}

func asLabels(n *jsonfile.Node) (labels []string, err error) {
	for _, item := range oneOrMany(n) {
		label, err := asLabel(item)
		if err != nil {
			return nil, err
		}
		labels = append(labels, strings.TrimSpace(label))
	}
	return labels, nil
}

// oneOrMany returns the items of a list, and treats a single value as a list of one item.
func oneOrMany(n *jsonfile.Node) []*jsonfile.Node {
	if n == nil {
		return nil
	}
	if items, err := n.Items(); err == nil {
		return items
	}
	return []*jsonfile.Node{n}
}
