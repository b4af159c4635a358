package jsonfile

import (
	"fmt"
	"io/fs"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/tickwire/tickwire/internal/gamefiles/textfile"
)

// MaxNesting is how deep lists and objects may nest.
const MaxNesting = 200

// Read reads and parses a file, in any encoding that [textfile.Read] accepts.
func Read(fsys fs.FS, name string) (*Node, error) {
	text, err := textfile.Read(fsys, name)
	if err != nil {
		return nil, err
	}
	return Parse(name, text)
}

// Parse parses text. Errors read "name:line: cause".
func Parse(name, text string) (*Node, error) {
	if err := checkOutline(name, text); err != nil {
		return nil, err
	}
	// hujson wants a line comment to end in a newline, even on the last line.
	value, err := hujson.Parse([]byte(text + "\n"))
	if err != nil {
		return nil, explain(name, text, err)
	}
	b := builder{text: text, line: 1}
	root := &Node{File: name, Line: b.lineAt(value.StartOffset)}
	if err := b.fill(root, value.Value); err != nil {
		return nil, err
	}
	return root, nil
}

// builder turns hujson's tree into nodes. It visits values in the order of the
// text, so that counting lines takes one pass.
type builder struct {
	text         string
	offset, line int
}

func (b *builder) lineAt(offset int) int {
	b.line += strings.Count(b.text[b.offset:offset], "\n")
	b.offset = offset
	return b.line
}

func (b *builder) child(parent *Node, offset int) *Node {
	n := &Node{File: parent.File, Line: b.lineAt(offset), parent: parent, index: len(parent.children)}
	parent.children = append(parent.children, n)
	return n
}

func (b *builder) fill(n *Node, value hujson.ValueTrimmed) error {
	switch value := value.(type) {
	case *hujson.Object:
		return b.fillObject(n, value)
	case *hujson.Array:
		n.Kind = List
		for _, item := range value.Elements {
			if err := b.fill(b.child(n, item.StartOffset), item.Value); err != nil {
				return err
			}
		}
	case hujson.Literal:
		return fillLiteral(n, value)
	}
	return nil
}

func (b *builder) fillObject(n *Node, object *hujson.Object) error {
	n.Kind = Object
	lines := make(map[string]int, len(object.Members))
	for _, member := range object.Members {
		child := b.child(n, member.Name.StartOffset)
		child.Key = fmt.Sprint(member.Name.Value)
		if first, repeated := lines[child.Key]; repeated {
			return child.Errorf("duplicate key; it is also on line %d", first)
		}
		lines[child.Key] = child.Line
		if err := b.fill(child, member.Value.Value); err != nil {
			return err
		}
	}
	return nil
}

func fillLiteral(n *Node, literal hujson.Literal) error {
	switch literal.Kind() {
	case 't', 'f':
		n.Kind, n.scalar = Bool, literal.Bool()
	case '"':
		n.Kind, n.scalar = String, literal.String()
	case '0':
		number, err := strconv.ParseFloat(string(literal), 64)
		if err != nil {
			return n.Errorf("the number %s is too large", shorten(string(literal)))
		}
		n.Kind, n.scalar = Number, number
	}
	return nil
}
