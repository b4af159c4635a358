package doctest

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
)

// Page is one file of the manual.
type Page struct {
	Path    string // from the module's root, with slashes
	Text    string
	Blocks  []Block
	Spans   []string // code inside sentences and tables
	Links   []string // the targets of links and images
	Anchors []string // of the headings, as GitHub makes them
}

// Block is a fenced block of code.
type Block struct {
	Place    string // as in "docs/lua.md:5"
	Language string
	Label    string // what follows the language
	Code     string
}

// Read returns the pages of the module at root.
func Read(t testing.TB, root string) (pages []Page) {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(root, "docs", "*.md"))
	if err != nil || len(files) == 0 {
		t.Fatalf("no manual in %s: %v", root, err)
	}
	paths := []string{"README.md", "CHANGELOG.md"}
	for _, file := range files {
		paths = append(paths, "docs/"+filepath.Base(file))
	}
	for _, path := range paths {
		source, err := os.ReadFile(filepath.Join(root, path))
		if err != nil {
			t.Fatal(err)
		}
		pages = append(pages, parse(path, bytes.ReplaceAll(source, []byte("\r\n"), []byte("\n"))))
	}
	return pages
}

func parse(path string, source []byte) Page {
	page := Page{Path: path, Text: string(source)}
	page.gather(goldmark.New(goldmark.WithExtensions(extension.Table)).Parser().Parse(text.NewReader(source)), source)
	return page
}

var notInAnchors = regexp.MustCompile(`[^\pL\pN_ -]`)

func (p *Page) gather(node ast.Node, source []byte) {
	switch node := node.(type) {
	case *ast.FencedCodeBlock:
		block := p.blockAt(node, source)
		if node.Info != nil {
			block.Language, block.Label, _ = strings.Cut(string(node.Info.Value(source)), " ")
		}
		p.Blocks = append(p.Blocks, block)
	case *ast.CodeBlock:
		p.Blocks = append(p.Blocks, p.blockAt(node, source))
	case *ast.CodeSpan:
		p.Spans = append(p.Spans, strings.ReplaceAll(words(node, source), "\n", " "))
	case *ast.Link:
		p.Links = append(p.Links, string(node.Destination))
	case *ast.Image:
		p.Links = append(p.Links, string(node.Destination))
	case *ast.Heading:
		title := notInAnchors.ReplaceAllString(strings.ToLower(words(node, source)), "")
		p.Anchors = append(p.Anchors, strings.ReplaceAll(title, " ", "-"))
	}
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		p.gather(child, source)
	}
}

func (p *Page) blockAt(node ast.Node, source []byte) Block {
	block := Block{Place: p.Path, Code: string(node.Lines().Value(source))}
	if node.Lines().Len() > 0 {
		block.Place = fmt.Sprintf("%s:%d", p.Path, bytes.Count(source[:node.Lines().At(0).Start], []byte("\n")))
	}
	return block
}

// words returns a node's text without its markup.
func words(node ast.Node, source []byte) (all string) {
	if leaf, isLeaf := node.(*ast.Text); isLeaf {
		return string(leaf.Value(source))
	}
	for child := node.FirstChild(); child != nil; child = child.NextSibling() {
		all += words(child, source)
	}
	return all
}
