package dom

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/tickwire/tickwire/internal/gamefiles/textfile"
	"github.com/tickwire/tickwire/scripting/internal/bind/uibind/uss"
	"github.com/tickwire/tickwire/scripting/ui"
)

// knownTags are the UXML tags that Tickwire supports. Each tag from the index firstKind on is the name of a [ui.Kind].
var knownTags = []string{"UXML", "Style", "VisualElement", "Label", "Button", "Image", "TextField", "ScrollView"}

const firstKind = 2

// Check loads a UXML file into a tree of its own. It warns of the tags and inline properties that
// look misspelt, but not of those in style sheets, which several files may share.
func Check(read func(path string) ([]byte, error), path string) (warnings []string, err error) {
	var typos uss.Typos
	_, err = New(read).load(path, &typos)
	return typos.Warnings, err
}

// Load creates the elements of a UXML file, and returns the outermost element. The path is relative to the
// module's folder or, if there is no such file, to the module's ui/ folder.
func (t *Tree) Load(path string) (*Element, error) { return t.load(path, nil) }

func (t *Tree) load(path string, typos *uss.Typos) (*Element, error) {
	file, err := uss.Resolve("", path)
	if err != nil {
		return nil, err
	}
	text, err := t.readText(file)
	if errors.Is(err, fs.ErrNotExist) {
		if inUI, errInUI := t.readText("ui/" + file); !errors.Is(errInUI, fs.ErrNotExist) {
			file, text, err = "ui/"+file, inUI, errInUI
		}
	}
	if err != nil {
		return nil, err
	}
	r := reader{tree: t, file: file, typos: typos}
	if err := r.read(text); err != nil {
		return nil, err
	}
	return r.root, t.adopt(r.root)
}

func (t *Tree) readText(file string) (string, error) {
	data, err := t.read(file)
	t.work += elementWork + min(len(data), maxFile)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("%.256s: %w", file, fs.ErrNotExist)
	case err != nil:
		return "", err
	case len(data) > maxFile:
		return "", fmt.Errorf("%s: the file is larger than %d KiB", file, maxFile>>10)
	}
	return textfile.Decode(file, data)
}

// reader builds elements that are not yet part of the tree.
type reader struct {
	tree       *Tree
	file       string
	line       int
	typos      *uss.Typos
	root, open *Element
	count      int
}

func (r *reader) locate(err error) error {
	if err == nil {
		return nil
	}
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		return fmt.Errorf("%s:%d: %.256s", r.file, syntax.Line, syntax.Msg)
	}
	return fmt.Errorf("%s:%d: %w", r.file, r.line, err)
}

func (r *reader) read(text string) error {
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.Entity = xml.HTMLEntity
	// The text is UTF-8 by now, whatever its declaration says.
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	for {
		r.line, _ = decoder.InputPos()
		token, err := decoder.Token()
		switch {
		case errors.Is(err, io.EOF) && r.root == nil:
			return r.locate(errors.New("the file has no element"))
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return r.locate(err)
		}
		if err := r.take(token, decoder); err != nil {
			return err
		}
	}
}

func (r *reader) take(token xml.Token, decoder *xml.Decoder) error {
	switch token := token.(type) {
	case xml.StartElement:
		if token.Name.Local != "Style" || r.open == nil {
			return r.start(token)
		}
		if err := r.attach(r.open, attribute(token, "src")); err != nil {
			return r.locate(err)
		}
		return r.locate(decoder.Skip())
	case xml.EndElement:
		r.open = r.open.parent
	case xml.CharData:
		if text := strings.TrimSpace(string(token)); text != "" && r.open != nil {
			r.open.text += text
			return r.locate(checkLength("a text", r.open.text, MaxText))
		}
	}
	return nil
}

func attribute(tag xml.StartElement, name string) string {
	for _, a := range tag.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

func (r *reader) attach(e *Element, reference string) error {
	file, err := uss.Resolve(r.file, reference)
	if err != nil {
		return fmt.Errorf("the src of Style: %w", err)
	}
	s, err := r.tree.sheet(file)
	if err == nil {
		e.sheets = withLast(e.sheets, s)
	}
	return err
}

func (r *reader) start(tag xml.StartElement) error {
	switch r.count++; {
	case r.count > MaxElements:
		return r.locate(errFull)
	case len(r.open.pathFromRoot()) == maxDepth:
		return r.locate(errDeep)
	case r.open == nil && r.root != nil:
		return r.locate(errors.New("a file has one outermost element: put <UXML> around them all"))
	}
	e, err := r.element(tag)
	if err != nil {
		return r.locate(err)
	}
	if e.inline, err = uss.ParseInline(r.file, r.line, attribute(tag, "style"), r.typos); err != nil {
		return err
	}
	if strings.EqualFold(attribute(tag, "visible"), "false") {
		e.inline[visibility] = ui.Keyword("hidden")
	}
	if e.parent = r.open; e.parent == nil {
		r.root = e
	} else {
		e.parent.children = append(e.parent.children, e)
	}
	r.open = e
	return nil
}

func (r *reader) element(tag xml.StartElement) (*Element, error) {
	name := tag.Name.Local
	e := &Element{
		kind:    ui.VisualElement,
		subject: uss.Subject{Tag: name[strings.LastIndexByte(name, '.')+1:], Name: attribute(tag, "name")},
		text:    attribute(tag, "text"),
		value:   attribute(tag, "value"),
	}
	if i := slices.Index(knownTags, e.subject.Tag); i >= firstKind {
		e.kind = ui.Kind(knownTags[i])
	} else if i < 0 {
		r.typos.Note(r.file, r.line, e.subject.Tag, "is not a known tag, and makes a plain element", knownTags)
	}
	if e.kind == ui.TextField {
		e.text, e.value = attribute(tag, "label"), cmp.Or(e.value, e.text)
	}
	for class := range strings.FieldsSeq(attribute(tag, "class")) {
		if e.HasClass(class) {
			continue
		}
		if err := e.addClass(class); err != nil {
			return nil, err
		}
	}
	err := cmp.Or(checkLength("a tag", name, maxName), checkLength("a name", e.subject.Name, maxName),
		checkLength("a text", e.text, MaxText), checkLength("a value", e.value, MaxText))
	if source := attribute(tag, "src"); err == nil && e.kind == ui.Image && source != "" {
		e.texture.Path, err = uss.Resolve(r.file, source)
	}
	return e, err
}
