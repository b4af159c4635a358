package apicheck

import (
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/integration/doctest"
)

var (
	exportedWord = regexp.MustCompile(`\b[A-Z]\w*`)
	typeName     = regexp.MustCompile(`\b[a-z]\w*\.[A-Z]\w*`)
	// subject splits the start of a line, as in "netsync/replica.Replica.Sent pointer method(...)".
	subject = regexp.MustCompile(`^(?:\S+/)?(\w+\.(\w+))(?:\.(\w+))? (\w+)`)
)

// manualWords returns the exported names in the code of the users' pages, and in the examples that they link to.
func manualWords(t *testing.T) map[string]bool {
	var code []string
	for _, page := range doctest.Read(t, root) {
		if page.Path == "docs/architecture.md" || page.Path == "CHANGELOG.md" {
			continue
		}
		code = append(code, page.Spans...)
		for _, block := range page.Blocks {
			if block.Language == "go" {
				code = append(code, block.Code)
			}
		}
		for _, link := range page.Links {
			if strings.HasSuffix(link, "example_test.go") {
				source, err := os.ReadFile(filepath.Join(root, path.Dir(page.Path), link))
				if err != nil {
					t.Fatal(err)
				}
				code = append(code, string(source))
			}
		}
	}
	return wordsOf(strings.Join(code, "\n"))
}

func wordsOf(code string) map[string]bool {
	words := map[string]bool{}
	for _, word := range exportedWord.FindAllString(code, -1) {
		words[family(word)] = true
	}
	for _, name := range typeName.FindAllString(code, -1) {
		words[packageOf(name)], words[family(name)] = true, true
	}
	return words
}

// packageOf returns the "ecs." of "ecs.World".
func packageOf(qualified string) string { return qualified[:strings.Index(qualified, ".")+1] }

// family makes one name of Query1 to Query4, since the manual shows one for all.
func family(name string) string { return strings.TrimRight(name, "0123456789") }

// shown picks the lines that words promise: what they name in a package that they use, the types that this needs, and
// those types' constructors, fields and constants. A method counts if its type does, and if
// words name it or fmt calls it.
func shown(lines []string, words map[string]bool) (picked []string) {
	needed := map[string]bool{}
	for before := -1; before != len(picked); {
		before = len(picked)
		for _, line := range lines {
			if !slices.Contains(picked, line) && isShown(line, words, needed) {
				picked = append(picked, line)
				unquoted, _, _ := strings.Cut(line, `"`)
				for _, name := range typeName.FindAllString(unquoted, -1) {
					needed[name] = true
				}
			}
		}
	}
	return picked
}

func isShown(line string, words, needed map[string]bool) bool {
	parts := subject.FindStringSubmatch(line)
	qualified, name, member, kind := parts[1], parts[2], parts[3], parts[4]
	switch {
	case kind == "pointer" || kind == "value":
		return needed[qualified] && (words[family(member)] || member == "Error" || member == "String")
	case kind == "embedded":
		return needed[qualified] && words[member]
	case name == "New": // Many packages have one.
		return words[qualified]
	case kind == "func" && needed[strings.Replace(qualified, ".New", ".", 1)]:
		return true
	case kind == "const" && needed[strings.Fields(line)[2]]:
		return true
	}
	return needed[qualified] || words[packageOf(qualified)] && words[family(name)]
}

func TestTheManualPromisesWhatItShowsAndWhatThatNeeds(t *testing.T) {
	promised := []string{
		"a/p.Code type uint8",
		"a/p.CodeFull const p.Code = 1",
		"a/p.Config type struct",
		"a/p.Config.Code field p.Code",
		"a/p.Config.Check value method() error",
		"a/p.Code.String value method() string",
		"a/p.NewConfig func() p.Config",
		"a/p.Open2 func(p.Config) error",
	}
	others := []string{
		"a/p.Config.Reset pointer method()",
		"a/p.Cursor type struct",
		"a/p.Cursor.Check value method() error",
		"a/p.Cursor.Row field int",
		"a/p.Version const untyped int = 1",
		"a/q.Open func() error",
	}
	got := shown(slices.Concat(promised, others), wordsOf("p.Open1(config); config.Check()"))
	if len(without(got, promised))+len(without(promised, got)) > 0 {
		t.Errorf("got\n%swant\n%s", marked("", got), marked("", promised))
	}
}
