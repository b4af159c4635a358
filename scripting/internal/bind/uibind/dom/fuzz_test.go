package dom_test

import (
	"encoding/json"
	"io/fs"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tickwire/tickwire/scripting/internal/bind/uibind/dom"
	"github.com/tickwire/tickwire/scripting/ui"
)

const (
	markup = `<ui:UXML xmlns:ui="a"><Style src="a.uss"/><ui:Label name="a" class="b c" style="top: 1%">x<Image src="/i.png"/></ui:Label></ui:UXML>`
	sheet  = `/* a */ @import "b"; * > #a.b, Image:hover, UXML Image { margin: 1px 2%; flex: 1 auto; display: none;
		color: hsl(10, 20%, 30%); background-image: url("../i.png"); text-align: center; opacity: 0.5 }`
)

func FuzzUXML(f *testing.F) {
	f.Add(markup)
	f.Fuzz(func(t *testing.T, markup string) { load(t, markup, sheet) })
}

func FuzzUSS(f *testing.F) {
	f.Add(sheet)
	f.Fuzz(func(t *testing.T, sheet string) { load(t, markup, sheet) })
}

// load checks that the files give either an error that names one of them, or what a host may rely on.
func load(t *testing.T, markup, sheet string) {
	folder := fstest.MapFS{"ui/a.uxml": {Data: []byte(markup)}, "ui/a.uss": {Data: []byte(sheet)}}
	tree := dom.New(func(path string) ([]byte, error) {
		checkPath(t, path)
		return fs.ReadFile(folder, path)
	})
	root, err := tree.Load("ui/a.uxml")
	if err != nil {
		if !strings.HasPrefix(err.Error(), "ui/a.uxml") {
			t.Fatalf("the error names no file: %v", err)
		}
		return
	}
	if err := tree.Show(root, ui.Window{}); err != nil {
		t.Fatal(err)
	}
	if _, err := json.Marshal(tree.Windows()); err != nil { // as for NaN or an infinity
		t.Fatal(err)
	}
	check(t, tree.Windows()[0].Root)
}

var keyword = regexp.MustCompile(`^[a-z-]+$`)

func check(t *testing.T, e *ui.Element) {
	s := e.Style
	for _, word := range []ui.Keyword{s.Display, s.Position, s.Overflow, s.FlexDirection, s.FlexWrap, s.JustifyContent, s.AlignItems, s.AlignSelf, s.FontStyle, s.WhiteSpace} {
		if !keyword.MatchString(string(word)) {
			t.Fatalf("the keyword %q", word)
		}
	}
	checkPath(t, e.Texture.Path)
	checkPath(t, s.BackgroundImage.Path)
	for _, child := range e.Children {
		check(t, child)
	}
}

func checkPath(t *testing.T, path string) {
	if path != "" && !fs.ValidPath(path) {
		t.Fatalf("the path %q leads out of the module", path)
	}
}
