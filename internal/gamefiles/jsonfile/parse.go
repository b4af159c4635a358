package jsonfile

// This package has its own parser, because the libraries for JSON with comments give the position and the cause of
// a mistake only as part of an error's text. Strings and numbers are left to encoding/json.

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tickwire/tickwire/internal/gamefiles/textfile"
)

// MaxNesting is how deep lists and objects may nest.
const MaxNesting = 200

// wordCharacters make up numbers, true, false and null, and the misspellings of those.
const wordCharacters = "+-.0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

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
	p := parser{name: name, rest: strings.TrimRight(text, " \t\r\n"), line: 1}
	if p.skip(0); p.rest == "" {
		return nil, fmt.Errorf("%s:1: there is no JSON here: it is empty or all comment; write {} for an empty object", name)
	}
	root := &Node{File: name, Line: p.line}
	if err := p.value(root, 1); err != nil {
		return nil, err
	}
	if p.rest != "" {
		return nil, p.unexpected("unexpected %q after the end of the JSON")
	}
	return root, nil
}

type parser struct {
	name string
	rest string // the text from the next token on
	line int    // of the start of rest
}

// skip passes over some bytes, and over the spaces and the complete comments after them.
func (p *parser) skip(bytes int) {
	rest := p.rest[bytes:]
	for isComment := true; isComment; {
		rest = strings.TrimLeft(rest, " \t\r\n")
		if strings.HasPrefix(rest, "//") {
			_, rest, _ = strings.Cut(rest, "\n")
		} else if isComment = strings.HasPrefix(rest, "/*") && strings.Contains(rest[2:], "*/"); isComment {
			_, rest, _ = strings.Cut(rest[2:], "*/")
		}
	}
	p.line += strings.Count(p.rest[:len(p.rest)-len(rest)], "\n")
	p.rest = rest
}

// accept passes over a token, if it comes next.
func (p *parser) accept(token string) bool {
	found := strings.HasPrefix(p.rest, token)
	if found {
		p.skip(len(token))
	}
	return found
}

// value reads the next value into n. The root has the depth 1.
func (p *parser) value(n *Node, depth int) (err error) {
	switch {
	case depth > MaxNesting && (strings.HasPrefix(p.rest, "[") || strings.HasPrefix(p.rest, "{")):
		return p.errorf("nested deeper than the limit of %d", MaxNesting)
	case p.accept("["):
		n.Kind = List
		return p.children(n, "]", depth)
	case p.accept("{"):
		n.Kind = Object
		return p.children(n, "}", depth)
	case strings.HasPrefix(p.rest, `"`):
		n.Kind = String
		n.scalar, err = p.quoted()
		return err
	}
	word := p.peekWord()
	switch {
	case word == "null":
	case word == "true" || word == "false":
		n.Kind, n.scalar = Bool, word == "true"
	case json.Valid([]byte(word)):
		n.Kind = Number
		if n.scalar, err = strconv.ParseFloat(word, 64); err != nil {
			return n.Errorf("the number %s is too large", shorten(word))
		}
	case word == "" || strings.HasPrefix(word, "--"):
		return p.unexpected("expected a value, got %q")
	case unicode.IsLetter(rune(word[0])):
		return p.errorf("%s needs double quotes; only true, false and null go without", shorten(word))
	default:
		return p.errorf("%s is not a JSON number; write it like 12, 0.5 or -1e3", shorten(word))
	}
	p.skip(len(word))
	return nil
}

// children reads the items of a list or the members of an object, up to the closing bracket.
func (p *parser) children(parent *Node, closing string, depth int) error {
	keyLines := map[string]int{}
	for !p.accept(closing) {
		n := &Node{File: p.name, Line: p.line, parent: parent, index: len(parent.children)}
		parent.children = append(parent.children, n)
		if parent.Kind == Object {
			if err := p.key(n, keyLines); err != nil {
				return err
			}
		}
		if err := p.value(n, depth+1); err != nil {
			return err
		}
		if !p.accept(",") && !strings.HasPrefix(p.rest, closing) {
			return p.unexpected("unexpected %q; a comma or a closing bracket is missing before it")
		}
	}
	return nil
}

// key reads a member's key and the colon. keyLines has the lines of the object's earlier keys.
func (p *parser) key(n *Node, keyLines map[string]int) (err error) {
	if word := p.peekWord(); word != "" && !strings.HasPrefix(word, "--") {
		return p.errorf("%s needs double quotes, as every key does", shorten(word))
	} else if !strings.HasPrefix(p.rest, `"`) {
		return p.unexpected("expected a key in double quotes, got %q")
	}
	if n.Key, err = p.quoted(); err != nil {
		return err
	}
	if !p.accept(":") {
		return p.unexpected("expected a colon after the key, got %q")
	}
	if first, repeated := keyLines[n.Key]; repeated {
		return n.Errorf("duplicate key; it is also on line %d", first)
	}
	keyLines[n.Key] = n.Line
	return nil
}

func (p *parser) peekWord() string {
	return p.rest[:len(p.rest)-len(strings.TrimLeft(p.rest, wordCharacters))]
}

// quoted reads the string that comes next.
func (p *parser) quoted() (text string, err error) {
	end := 1
	for ; end < len(p.rest) && p.rest[end] != '"'; end++ {
		if p.rest[end] == '\\' {
			end++
		}
	}
	switch {
	case end >= len(p.rest):
		return "", p.errorf(`the text ends inside a string; a closing " is missing`)
	case strings.ContainsAny(p.rest[:end], "\n\t"):
		return "", p.errorf(`this string is not closed on its line, or has a tab; write \n for a line break and \t for a tab`)
	case json.Unmarshal([]byte(p.rest[:end+1]), &text) != nil:
		return "", p.errorf(`this string has a bad escape or a control character; write \\ for a backslash`)
	}
	p.skip(end + 1)
	return text, nil
}

// unexpected explains a common mistake at the next character. For any other mistake it puts the character into format.
func (p *parser) unexpected(format string) error {
	r, _ := utf8.DecodeRuneInString(p.rest)
	switch {
	case p.rest == "":
		return p.errorf("the text ends too early; a closing } or ] is missing")
	case strings.HasPrefix(p.rest, "/*"):
		return p.errorf("this comment is not closed with */")
	case strings.ContainsRune("“”„‘’«»", r):
		return p.errorf(`%c is a smart quote; use straight double quotes (")`, r)
	case r == '\'':
		return p.errorf(`single quotes are not JSON; use double quotes (")`)
	case r == '#' || strings.HasPrefix(p.rest, "--"):
		return p.errorf("a comment starts with //")
	}
	return p.errorf(format, r)
}

func (p *parser) errorf(format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", p.name, p.line, fmt.Sprintf(format, args...))
}

// shorten keeps a huge value from making a huge message.
func shorten(text string) string {
	if short := fmt.Sprintf("%.60s", text); len(short) < len(text) {
		return short + "..."
	}
	return text
}
