package doctest_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/nats-io/nats-server/v2/conf"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/integration/doctest"
	"github.com/tickwire/tickwire/internal/testkit"
)

// root is absolute, since commands run in a folder of their own.
var root, _ = filepath.Abs("../..")

// elsewhere names the tests that cover blocks with another package's harness.
var elsewhere = map[string]struct{ file, test string }{
	"docs/protocol.md frame": {"netsync/protocol_test.go", "TestTheDocumentedExampleIsWhatTravels"},
	"docs/javascript.md js":  {"integration/browsertest/manual_test.go", "TestTheManualsJavaScriptRuns"},
	"docs/javascript.md ts":  {"integration/browsertest/package_test.go", "TestThePackedPackagePlaysSnakeFromNodeAndFromVite"},
	"docs/browser.md js":     {"integration/browsertest/manual_test.go", "TestTheManualsJavaScriptRuns"},
}

func TestEveryBlockOfTheManualHolds(t *testing.T) {
	examples := goExamples(t)
	for _, page := range doctest.Read(t, root) {
		t.Run(page.Path, func(t *testing.T) {
			r := &reader{t: t, page: page.Path, examples: examples}
			for _, block := range page.Blocks {
				if err := r.follow(block); err != nil {
					t.Errorf("%s: %v", block.Place, err)
				}
			}
			for _, span := range page.Spans {
				if strings.HasPrefix(span, "go test ") || strings.HasPrefix(span, "go run ./") {
					if err := r.runScript(span); err != nil {
						t.Error(err)
					}
				}
			}
		})
	}
}

func TestAWrongBlockFails(t *testing.T) {
	r := &reader{t: t, examples: "func main() {}"}
	for _, c := range []struct{ language, label, code, want string }{
		{"python", "", "pass", "no test covers"},
		{"", "", "pass", "no test covers"},
		{"json", "", "{}", "no test covers"},
		{"js", "", "alert(1)", "no test covers"},
		{"text", "", "tickwire serve", "mark it sh"},
		{"go", "", "func other() {}", "not an excerpt"},
		{"lua", "", "World:Spwan()", "Spwan"},
		{"lua", "", "print(1) --> 2", `printed ["1"]`},
		{"json", "game.json", `{"tickRat": 3}`, "tickRat"},
		{"json", "config.json", `[{"key": "a", "type": "nombre"}]`, "nombre"},
		{"json", "notes.json", `{}`, "neither a game nor a module"},
		{"json", "output", `{"tick": 1}`, "no command"},
		{"conf", "", "a: [", "Parse error"},
		{"sh", "", "tickwire serve --lisen :1", "--lisen"},
		{"sh", "", "tickwire simulate", "simulate"},
		{"sh", "", "tickwire sim examples/none", "none"},
		{"sh", "", "tickwire bench swarms", "swarms"},
		{"sh", "", "go test ./ecs -run NoSuchTest", "NoSuchTest"},
		{"sh", "", "go run ./cmd/release -output x", "-output"},
		{"sh", "", "go run ./cmd/none", "no Go files"},
		{"sh", "", "curl http://127.0.0.1:4433/metrics", "401"},
		{"sh", "", "make", "no test covers"},
	} {
		err := r.follow(doctest.Block{Language: c.language, Label: c.label, Code: c.code + "\n"})
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s %s: got %v, want %s", c.language, c.code, err, c.want)
		}
	}
}

// A reader follows one page from top to bottom, as a user would.
type reader struct {
	t        *testing.T
	page     string
	examples string // all Go that may be quoted
	folder   string // where its commands run, once there has been one
	printed  string // by those commands
	server   *tickwire.Server
	game     testkit.Files // what the blocks of a growing page have added up to
}

func (r *reader) follow(block doctest.Block) error {
	if other, isCovered := elsewhere[r.page+" "+block.Language]; isCovered {
		if !strings.Contains(read(r.t, other.file), "func "+other.test+"(") {
			return fmt.Errorf("%s lacks %s", other.file, other.test)
		}
		return nil
	}
	switch {
	case block.Language == "text" && (strings.HasPrefix(block.Code, "go ") || strings.HasPrefix(block.Code, "tickwire ")):
		return errors.New("this is a command: mark it sh")
	case block.Language == "text":
		return nil
	case block.Label == "output":
		return r.wasPrinted(block.Code)
	case block.Label != "" && r.page == guide:
		return nil // TestTheGuideBuildsTheExampleModule
	case block.Label != "" && slices.Contains(growingPages, r.page):
		return r.grow(block.Label, block.Code)
	case block.Label != "":
		return r.checkFile(block.Label, block.Code)
	case block.Language == "lua":
		return r.runSnippet(block.Code)
	case block.Language == "sh":
		return r.runScript(block.Code)
	case block.Language == "conf":
		r.t.Setenv("NATS_PASSWORD", "secret")
		_, err := conf.Parse(block.Code)
		return err
	case block.Language == "go":
		if !strings.Contains(r.examples, squeeze(block.Code)) {
			return errors.New("this is not an excerpt of an example")
		}
		return nil
	}
	return fmt.Errorf("no test covers a block of %q: see integration/doctest/doc.go", block.Language)
}

func (r *reader) wasPrinted(output string) error {
	for line := range strings.Lines(output) {
		if line = strings.TrimSuffix(squeeze(line), ","); !strings.Contains(squeeze(r.printed), line) {
			return fmt.Errorf("no command has printed %s; they printed\n%s", line, r.printed)
		}
	}
	return nil
}

// goExamples returns the Go that go test compiles as examples.
func goExamples(t *testing.T) (code string) {
	testkit.NoError(t, fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (path == "internal" || path != "." && path[0] == '.'):
			return fs.SkipDir
		case strings.HasSuffix(path, "example_test.go"), strings.HasPrefix(path, "examples/") && strings.HasSuffix(path, ".go"):
			code += squeeze(read(t, path))
		}
		return nil
	}))
	return code
}

// squeeze makes indentation and line endings count for nothing.
func squeeze(code string) string { return strings.Join(strings.Fields(code), " ") }

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(root, path))
	testkit.NoError(t, err)
	return string(data)
}
