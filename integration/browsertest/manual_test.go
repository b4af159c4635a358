package browsertest_test

import (
	"context"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/integration/browsertest"
	"github.com/tickwire/tickwire/integration/doctest"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
	"github.com/tickwire/tickwire/signin"
)

// Each block of JavaScript in the manual makes a player join.
func TestTheManualsJavaScriptRuns(t *testing.T) {
	anyServer, imports := regexp.MustCompile(`https?://[^/]+/`), regexp.MustCompile(`import (\{.*\}) from (".*")`)
	tokens := make(chan string, 8)
	server := browsertest.Serve(t, testgame.LoadDir(t, "../../examples/snake"), tickwire.ServerConfig{SignIn: func(_ context.Context, attempt signin.Attempt) (string, error) {
		if attempt.Name != "Example" {
			tokens <- attempt.Token
		}
		return attempt.Token, nil
	}})
	for _, manual := range doctest.Read(t, "../..") {
		for _, block := range manual.Blocks {
			if block.Language != "js" {
				continue
			}
			t.Run(block.Place, func(t *testing.T) {
				page := browsertest.Open(t, server.PageURL()+"example/")
				code := imports.ReplaceAllString(anyServer.ReplaceAllString(block.Code, server.PageURL()), "const $1 = await import($2)")
				page.Run("(async token => {" + code + `})("a&b")`)
				want := ""
				if strings.Contains(code, "#token=") {
					want = "a&b"
				}
				select {
				case got := <-tokens:
					if got != want {
						t.Errorf("the player came with the token %q, not %q", got, want)
					}
				case <-time.After(time.Minute):
					t.Error("no player joined")
				}
			})
		}
	}
}
