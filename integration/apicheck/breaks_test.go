package apicheck

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
	"testing"
)

const sample = `package p

type Host interface{ Show(text string) }
type base struct{ Shared int }
type Config struct { base; Name string }
type Settings = Config
type Kind uint8
const ( First Kind = iota; Second )
func (k Kind) String() string { return "" }
func Load(dir string) error { return nil }
`

func describeSample(t *testing.T, old, replacement string) *description {
	t.Helper()
	if !strings.Contains(sample, old) {
		t.Fatalf("the sample has no %q", old)
	}
	files := token.NewFileSet()
	file, err := parser.ParseFile(files, "p.go", strings.Replace(sample, old, replacement, 1), 0)
	if err != nil {
		t.Fatal(err)
	}
	pkg, err := new(types.Config).Check("p", files, []*ast.File{file}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return describe(pkg)
}

func TestChangesAreToldApart(t *testing.T) {
	before := describeSample(t, "", "").lines
	for _, c := range []struct{ old, replacement, want string }{
		{"func Load", "func load", "break"},
		{"dir string", "dir ...string", "break"},
		{"Show(text string)", "Show(text string); Hide()", "break"},
		{"Name string", "Name []byte", "break"},
		{"Shared int", "Shared int64", "break"},
		{"Settings = Config", "Settings = Kind", "break"},
		{"iota; Second", "iota; Between; Second", "break"},
		{"(k Kind)", "(k *Kind)", "break"},
		{"Name string", "Name string; Size int", "addition"},
		{"iota; Second", "iota; Second; Third", "addition"},
		{"dir string", "folder string", "nothing"},
		{"Name string", "Name string; size int", "nothing"},
		{"type Kind", "type Base = base; type Kind", "leak"},
		{"Name string", "Name string; All []*base", "leak"},
	} {
		got, after := "nothing", describeSample(t, c.old, c.replacement)
		switch {
		case len(after.leaks) > 0:
			got = "leak"
		case len(without(before, after.lines)) > 0:
			got = "break"
		case len(without(after.lines, before)) > 0:
			got = "addition"
		}
		if got != c.want {
			t.Errorf("%q in place of %q: got %s, want %s", c.replacement, c.old, got, c.want)
		}
	}
}
