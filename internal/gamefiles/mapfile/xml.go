package mapfile

import (
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"strings"
)

// parseXML makes the root element of a text a child of top.
func parseXML(top *element, text string) {
	doc, decoder := top.doc, xml.NewDecoder(strings.NewReader(text))
	// The text is UTF-8 by now, whatever its declaration says.
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	for open := []*element{top}; doc.err == nil; {
		line, _ := decoder.InputPos()
		token, err := decoder.Token()
		if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
			doc.failAt(syntax.Line, "this is not valid XML: %.200s", syntax.Msg)
		} else if errors.Is(err, io.EOF) {
			return
		} else if err != nil {
			doc.failAt(line, "this is not valid XML: %.200s", err)
		}
		parent := open[len(open)-1]
		switch token := token.(type) {
		case xml.StartElement:
			if len(open) > maxNesting {
				doc.failAt(line, "nested deeper than the limit of %d", maxNesting)
			}
			open = append(open, startElement(parent, token, line))
		case xml.EndElement:
			open = open[:len(open)-1]
		case xml.CharData:
			parent.text = append(parent.text, token...)
		}
	}
}

// startElement returns the element that takes what a tag holds.
func startElement(parent *element, tag xml.StartElement, line int) *element {
	// The oldest form of a layer has a tag for each cell. Those become CSV, which takes far less memory.
	if tag.Name.Local == "tile" && (parent.name == "data" || parent.name == "chunk") {
		var gid string
		for _, a := range tag.Attr {
			if a.Name.Local == "gid" {
				gid = a.Value
			}
		}
		parent.text = append(append(parent.text, cmp.Or(gid, "0")...), ',')
		return parent
	}
	e := parent.add(tag.Name.Local, line)
	for _, a := range tag.Attr {
		e.set(a.Name.Local, a.Value)
	}
	return e
}
