package mapfile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// itemNames says what XML calls the items of each list. The items of other lists are not read.
var itemNames = map[string]string{
	"layers": "layer", "tilesets": "tileset", "tiles": "tile", "objects": "object", "chunks": "chunk",
	"properties": "property", "animation": "frame", "polygon": "corner", "polyline": "corner",
}

// jsonParser turns JSON into the elements that the same file has in XML.
type jsonParser struct {
	doc     *document
	text    string
	decoder *json.Decoder
	offset  int // lines have been counted up to this place
	line    int
}

// parseJSON makes the root object of a text a child of top. Its name is kind, unless it states its type.
func parseJSON(top *element, text, kind string) {
	p := jsonParser{doc: top.doc, text: text, decoder: json.NewDecoder(strings.NewReader(text)), line: 1}
	p.decoder.UseNumber()
	// The syntax is checked first, because a decoder's tokens do not say where a mistake is.
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), new(struct{}))); ok {
		p.doc.failAt(p.lineAt(syntax.Offset), "this is not valid JSON: %w", syntax)
		return
	}
	p.member(top, kind, 0)
	if root := top.child(kind); root != nil {
		root.name = cmp.Or(root.get("type"), kind)
	}
}

func (p *jsonParser) lineAt(offset int64) int {
	p.line += strings.Count(p.text[p.offset:offset], "\n")
	p.offset = int(offset)
	return p.line
}

func (p *jsonParser) check(err error) {
	if err != nil {
		p.doc.failAt(p.line, "%w", err)
	}
}

func (p *jsonParser) token() json.Token {
	token, err := p.decoder.Token()
	p.lineAt(p.decoder.InputOffset())
	p.check(err)
	return token
}

// more reports whether an object or a list goes on. If not, it passes the closing bracket.
func (p *jsonParser) more() bool {
	if p.doc.err == nil && p.decoder.More() {
		return true
	}
	p.token()
	return false
}

// member reads the value of a key of e. A scalar becomes an attribute, and an object becomes a child.
func (p *jsonParser) member(e *element, key string, depth int) {
	switch token := p.token(); {
	case depth > maxNesting:
		e.fail("nested deeper than the limit of %d", maxNesting)
	case token == json.Delim('{'):
		p.object(e.add(key, p.line), depth+1)
	case token == json.Delim('['):
		list := e
		if key == "properties" || key == "animation" || key == "polygon" || key == "polyline" {
			list = e.add(key, p.line) // XML wraps these lists in an element, and no others.
		}
		for p.more() {
			p.member(list, itemNames[key], depth+1)
		}
	case token != nil && key != "":
		e.set(key, fmt.Sprint(token))
	}
}

func (p *jsonParser) object(e *element, depth int) {
	for p.more() {
		switch key, _ := p.token().(string); {
		case e.name == "properties" || e.name == "tiles" || e.name == "tileproperties":
			e.fail("this is the JSON of Tiled before version 1.2; save the file again with a newer version")
		case key == "value" && e.name == "property":
			p.check(p.decoder.Decode(&e.value))
		case key == "data" && (e.name == "layer" || e.name == "chunk"):
			p.data(e)
		default:
			p.member(e, key, depth)
		}
	}
	reshape(e)
}

// data reads the cells of a layer or a chunk as text. A list of numbers is CSV once its brackets are gone.
func (p *jsonParser) data(e *element) {
	var raw json.RawMessage
	p.check(p.decoder.Decode(&raw))
	if e.text = bytes.Trim(raw, "[]"); bytes.HasPrefix(raw, []byte(`"`)) {
		var base64 string
		p.check(json.Unmarshal(raw, &base64))
		e.text = []byte(base64)
	}
}

// reshape moves what JSON keeps in another place than XML does.
func reshape(e *element) {
	switch e.name {
	case "layer":
		if kind := e.choice("type", "tilelayer", "objectgroup", "imagelayer", "group"); kind != "tilelayer" {
			e.name = kind
			return
		}
		data := &element{doc: e.doc, line: e.line, name: "data", attributes: e.attributes, children: e.children, text: e.text}
		e.children = append(e.children, data)
	case "tileset", "tile":
		if source := e.get("image"); source != "" {
			e.add("image", e.line).attributes = []attribute{
				{"source", source}, {"trans", e.get("transparentcolor")},
				{"width", cmp.Or(e.get("imagewidth"), "0")}, {"height", cmp.Or(e.get("imageheight"), "0")},
			}
		}
	case "object":
		for _, shape := range []string{"ellipse", "capsule", "point"} {
			if e.flag(shape, false) {
				e.add(shape, e.line)
			}
		}
	}
}
