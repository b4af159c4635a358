package browsertest_test

import (
	"context"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/integration/browsertest"
	"github.com/tickwire/tickwire/integration/doctest"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
)

var useNPM = flag.Bool("npm", false, "test the packed npm package, which downloads Vite, PixiJS and TypeScript")

// A project is a user's folder outside the checkout.
type project struct {
	t   *testing.T
	dir string
}

func (p project) run(program string, args ...string) string {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.t.Context(), 5*time.Minute)
	defer cancel()
	command := exec.CommandContext(ctx, program, args...)
	command.Dir = p.dir
	output, err := command.CombinedOutput()
	if err != nil {
		p.t.Fatalf("%s %s: %v\n%s", program, strings.Join(args, " "), err, output)
	}
	return strings.TrimSpace(string(output))
}

// add copies the files that match a pattern into a folder of the project.
func (p project) add(folder string, patterns ...string) {
	files := testkit.Files{}
	for _, pattern := range patterns {
		for _, path := range testkit.Must(filepath.Glob(pattern)) {
			files[folder+"/"+filepath.Base(path)] = string(testkit.Must(os.ReadFile(path)))
		}
	}
	testkit.WriteFiles(p.t, p.dir, files)
}

func TestThePackedPackagePlaysSnakeFromNodeAndFromVite(t *testing.T) {
	if !*useNPM {
		t.Skip("it needs the npm registry: run it with -npm, as .ci/run does")
	}
	const example = "../../js/example/"
	p := project{t, t.TempDir()}
	p.add(".", example+"*.json", example+".npmrc", example+"index.html", "testdata/package/play.js")
	p.add("src", example+"src/*", "testdata/package/checks.ts")
	for _, manual := range doctest.Read(t, "../..") {
		for i, block := range manual.Blocks {
			if block.Language == "ts" {
				testkit.WriteFiles(t, p.dir, testkit.Files{fmt.Sprintf("src/%s%d.ts", filepath.Base(manual.Path), i): block.Code})
			}
		}
	}
	tarball := p.run("npm", "pack", "--silent", testkit.Must(filepath.Abs("../../js")))
	p.run("npm", "install", "--prefer-offline", "./"+tarball) // It takes the place of the example's link to the checkout.

	site := httptest.NewServer(http.FileServer(http.Dir(filepath.Join(p.dir, "dist"))))
	t.Cleanup(site.Close)
	game := testgame.LoadDir(t, "../../examples/snake")
	server := browsertest.Serve(t, game, tickwire.ServerConfig{Origins: []string{site.URL}})
	testkit.WriteFiles(t, p.dir, testkit.Files{"src/game.d.ts": testkit.Must(game.Types()).TypeScript, ".env": "VITE_SERVER=" + server.PageURL()})
	p.run("npm", "run", "build") // This runs tsc on checks.ts and the manual's TypeScript too.

	t.Run("Node", func(t *testing.T) {
		testkit.Contains(t, project{t, p.dir}.run("node", "play.js", server.PageURL()), "Node has turned")
	})
	t.Run("Vite", func(t *testing.T) { playExample(t, browsertest.Open(t, site.URL)) })
}

func playExample(t *testing.T, page *browsertest.Page) {
	// A snake never reverses and may die at any time, so this tries each way until a key has caused a turn.
	page.Run(`window.heading = () => document.body.innerText.match(/Heading (\w+)/)?.[1]`)
	for turns := 0; turns < 2; {
		page.Wait("window.before = heading()")
		key, want := "ArrowUp", "up"
		if before := browsertest.Eval[string](page, "before"); before == "up" || before == "down" {
			key, want = "ArrowLeft", "left"
		}
		page.Press(key)
		page.Wait(`(window.after = heading() ?? "dead") !== before`)
		if browsertest.Eval[string](page, "after") == want {
			turns++
		}
	}
	page.Wait(`performance.getEntriesByType("resource").some(({ name }) => name.endsWith("/images/apple.svg"))`)
	if browsertest.Eval[bool](page, `performance.getEntriesByType("resource").some(({ name }) => name.includes("wasm"))`) {
		t.Error("the page has loaded wasm for a game without predicted rules")
	}
	page.Screenshot("vite")
}
