package browsertest_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/integration/browsertest"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
	"github.com/tickwire/tickwire/netsync/transport/quic"
	"github.com/tickwire/tickwire/systems"
)

// named returns the CSS selector of an element of a module's UI.
func named(name string) string { return fmt.Sprintf(`.tw-element[data-name=%q]`, name) }

func textOf(p *browsertest.Page, name string) string {
	return browsertest.Eval[string](p, fmt.Sprintf(`document.querySelector(%q).innerText`, named(name)))
}

func TestGuestsClearADungeonAndKeepWhatTheyWon(t *testing.T) {
	game, data, profile := testgame.LoadDir(t, "../../examples/dungeon"), t.TempDir(), t.TempDir()
	server := browsertest.Serve(t, game, tickwire.ServerConfig{Data: data})
	address := server.PageURL()
	// The windows share a browser, so each has to become a guest of its own.
	browser := browsertest.Launch(t, profile)
	arrive := func(name string) *browsertest.Page {
		p := browser.Open(address + "?name=" + name)
		p.Wait(`document.querySelector("#notice").hidden && /Level \d/.test(document.body.innerText)`)
		return p
	}
	ann, bob := arrive("Ann"), arrive("Bob")
	party := []*browsertest.Page{ann, bob}

	ann.Click(named("lead"))
	ann.Type(named("say")+" input", "<b>Hi\r")
	bob.WaitText("Ann: <b>Hi")
	bob.Click(named("parties") + " .tw-clickable")
	ann.WaitText("2 of 4")
	ann.Click(named("embark"))
	for _, p := range party {
		p.WaitText("Depth 1")
		p.KeyDown("Space") // The monsters come to the heroes.
	}

	room := browsertest.Eval[string](ann, `new URLSearchParams(location.search).get("room")`)
	_, err := client.Join(t.Context(), quic.Dial, strings.Replace(server.URL(), "/main", "/"+room, 1), client.Config{Name: "Eve"})
	testkit.ErrorContains(t, err, systems.ErrRoomNotOpen.Error())

	var cards []string
	for _, p := range party {
		p.WaitText("Bob has cleared depth 1.")
		p.KeyUp("Space")
		awaitBoard(p)
		cards = append(cards, textOf(p, "hero"))
		if !regexp.MustCompile(`^Level 2\s+60 xp`).MatchString(cards[len(cards)-1]) {
			t.Errorf("the hero's card says %q", cards[len(cards)-1])
		}
	}
	if both := strings.Join(cards, "\n"); len(regexp.MustCompile(`Gems\s+1`).FindAllString(both, -1)) != 1 {
		t.Errorf("one hero should have the king's gem, but their cards say %q", both)
	}

	browser.Quit()
	testkit.NoError(t, server.Stop())
	browsertest.Serve(t, game, tickwire.ServerConfig{Data: data, Listen: strings.Trim(strings.TrimPrefix(address, "http://"), "/")})
	browser = browsertest.Launch(t, profile)
	for i, name := range []string{"Ann", "Bob"} {
		p := arrive(name)
		awaitBoard(p)
		testkit.DeepEqual(t, textOf(p, "hero"), cards[i])
	}
}

// awaitBoard waits until the leaderboard has both heroes with the experience of one dungeon, and the page's own rank.
func awaitBoard(p *browsertest.Page) {
	p.Wait(`[/\d\. Ann\s+60 xp/, /\d\. Bob\s+60 xp/, /You are number [12]/].every(line => line.test(document.body.innerText))`)
}
