package browsertest_test

import (
	"context"
	"fmt"
	"log/slog"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/integration/browsertest"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
	"github.com/tickwire/tickwire/netsync/transport/quic"
	"github.com/tickwire/tickwire/systems"
)

// inspectedSnake is snake with a command that fails, and puts a text into its error.
func inspectedSnake(t *testing.T) *testgame.Server {
	type params struct{ Text string }
	game := testgame.LoadDir(t, "../../examples/snake")
	game.Setup(func(room *tickwire.Room) error {
		return systems.Define(room, systems.Command{Name: "blame"}, func(p *params, _ ecs.Entity) error { return fmt.Errorf("it was %s", p.Text) })
	})
	return browsertest.Serve(t, game, tickwire.ServerConfig{})
}

func openInspector(t *testing.T, server *testgame.Server) inspectorPage {
	page := inspectorPage{browsertest.Open(t, server.PageURL()+"inspector/#token="+browsertest.AdminToken)}
	page.waitFor("#state", "Running")
	return page
}

type inspectorPage struct{ *browsertest.Page }

// waitFor waits until some element that a selector names has a text in it.
func (p inspectorPage) waitFor(selector, text string) {
	p.Wait(fmt.Sprintf("[...document.querySelectorAll(%q)].some(e => e.checkVisibility() && e.textContent.includes(%q))", selector, text))
}

func (p inspectorPage) choose(selector string, value any) {
	p.Wait(fmt.Sprintf(`(e => (e.value = "%v", e.value === "%[1]v" && e.dispatchEvent(new Event("change"))))(document.querySelector(%q))`, value, selector))
}

// A bystander is a Go client that keeps up in the background.
type bystander struct {
	player ecs.Entity
	ticks  chan uint64 // holds the latest
	upset  atomic.Bool // it has lost a connection
	leave  func()
}

func joinBystander(t *testing.T, server *testgame.Server, name string) *bystander {
	b := &bystander{ticks: make(chan uint64, 1)}
	config := client.Config{Name: name, OnStatus: func(client.Status) { b.upset.Store(true) }, Logger: slog.New(slog.DiscardHandler)}
	c, err := client.Join(t.Context(), quic.Dial, server.URL(), config)
	if err != nil {
		t.Fatal(err)
	}
	b.player = c.Player()
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan struct{})
	b.leave = func() { cancel(); <-done }
	t.Cleanup(b.leave)
	go func() {
		defer close(done)
		defer close(b.ticks)
		defer c.Close()
		for c.Next(ctx) == nil {
			select {
			case <-b.ticks:
			default:
			}
			b.ticks <- c.Replica().Tick()
		}
	}()
	return b
}

// reach returns the client's first tick from one on, or 0 if the client ends before.
func (b *bystander) reach(tick uint64) uint64 {
	for now := range b.ticks {
		if now >= tick {
			return now
		}
	}
	return 0
}

func TestInspectorPausesAndSteps(t *testing.T) {
	server := inspectedSnake(t)
	ann, page := joinBystander(t, server, "Ann"), openInspector(t, server)
	page.Click("#pause")
	page.waitFor("#state", "Paused")
	pausedAt := server.Rooms()[0].Tick
	showsTick := func(tick uint64) {
		page.Wait(fmt.Sprintf(`document.querySelector("#tick").textContent.replaceAll(",", "") === "%d"`, tick))
	}
	showsTick(pausedAt)

	page.Click("#step")
	showsTick(pausedAt + 1)
	page.Press("Period")
	showsTick(pausedAt + 2)
	if got := ann.reach(pausedAt + 2); got != pausedAt+2 {
		t.Errorf("two steps from tick %d took the client to %d", pausedAt, got)
	}

	page.Press("KeyP")
	page.waitFor("#state", "Running")
	if ann.reach(pausedAt+5) == 0 || ann.upset.Load() {
		t.Error("the client has lost its connection")
	}
}

func TestInspectorShowsANameAsText(t *testing.T) {
	const name = `<img src=x onerror="document.title='hit'">`
	server := inspectedSnake(t)
	player, page := joinBystander(t, server, name).player, openInspector(t, server)
	page.Type("#search", "onerror")
	page.Wait(`document.querySelectorAll("#entity-rows tr").length === 2`) // the player and its snake
	page.waitFor("#entity-rows", name)
	page.Click("#entity-rows tr")
	page.waitFor("#detail", "<img src=x")
	page.waitFor("#viewer", name)

	page.Click("#tab-players")
	page.waitFor("#player-rows", name)
	page.Click("#tab-traffic")
	page.waitFor("#client-rows", name)

	page.Click("#tab-commands")
	page.waitFor("#sender", name)
	page.choose("#command", "blame")
	page.Type("#params input", name)
	page.Click("#send")
	page.waitFor("#sent-list", "it was "+name)
	page.choose("#command", "turn")
	page.choose("#sender", player)
	page.Click("#send")
	page.waitFor("#sent-list li:first-child", fmt.Sprintf("as %s #%d · tick", name, player))
	page.waitFor("#sent-list li:first-child .badge", "done")

	page.Click("#tab-errors")
	page.waitFor("#error-list", "it was "+name)
	if browsertest.Eval[bool](page.Page, `document.querySelector("img") !== null || document.title === "hit"`) {
		t.Error("the name has become an element")
	}
}

func TestInspectorKeepsItsPlaceAndShowsAPlayersView(t *testing.T) {
	server := inspectedSnake(t)
	joinBystander(t, server, "Ann")
	page := openInspector(t, server)
	page.Type("#search", "Cobra")
	page.Wait(`document.querySelectorAll("#entity-rows tr").length === 1`)
	page.Click("#entity-rows tr")
	page.waitFor("#detail", "growth")
	page.Run(`window.row = document.activeElement; detail.scrollTop = 40; window.before = tick.textContent`)
	page.Wait(`tick.textContent !== before`)
	page.Wait(`row.matches("tr[aria-current=true]:focus") && detail.scrollTop === 40`)

	page.Press("Digit2")
	page.Click("#player-rows button")
	page.Wait(`detail.textContent.includes("heading") && !detail.textContent.includes("growth")`)
}

func TestInspectorKeepsPlayersApartThroughARestart(t *testing.T) {
	server := inspectedSnake(t)
	ann, namesake := joinBystander(t, server, "Ann"), joinBystander(t, server, "Ann")
	first, second := ann.player, namesake.player
	firstName, secondName := fmt.Sprintf("Ann #%d", first), fmt.Sprintf("Ann #%d", second)
	page := openInspector(t, server)
	page.Type("#search", fmt.Sprintf("player=#%d", second))
	page.Wait(`document.querySelectorAll("#entity-rows tr").length === 1`) // its snake
	page.choose("#viewer", second)
	page.waitFor("#entity-rows", "Snake")

	page.Click("#tab-commands")
	page.choose("#command", "blame")
	page.Click("#send")
	page.waitFor("#sent-list li:first-child", "as the game · tick")
	page.choose("#command", "turn")
	page.Click("#send")
	page.waitFor("#sent-list li:first-child", "as "+firstName+" · tick")
	page.waitFor("#sent-list li:first-child .badge", "done")

	page.Click("#tab-errors")
	page.waitFor("#error-list", "it was")
	page.Screenshot("inspector-clear-errors")
	page.Click("#clear-errors")
	page.waitFor("#no-errors", "No rule has failed")

	page.Click("#tab-entities")
	ann.leave()
	namesake.leave()
	server.Config.Listen = strings.Trim(strings.TrimPrefix(server.PageURL(), "http://"), "/")
	testkit.NoError(t, server.Stop())
	page.waitFor("#state", "Offline")
	page.choose("#viewer", "")
	page.Wait(`!document.querySelector("#entity-rows tr")`)
	page.choose("#viewer", second)

	testkit.NoError(t, server.Start(testgame.LoadDir(t, "../../examples/snake")))
	joinBystander(t, server, "Bob")
	page.waitFor("#viewer", fmt.Sprintf("Bob #%d", first)) // The id has come to mean another player.
	page.Wait(fmt.Sprintf(`viewer.selectedOptions[0].text === "Seen by %s (gone)"`, secondName))
	page.Click("#tab-commands")
	page.Wait(fmt.Sprintf(`sender.selectedOptions[0].text === "%s (gone)" && send.disabled`, firstName))
}

func TestInspectorAsksForTheTokenAndNoticesALostServer(t *testing.T) {
	server := inspectedSnake(t)
	page := inspectorPage{browsertest.Open(t, server.PageURL()+"inspector/#token=wrong")}
	page.waitFor("#sign-in", "did not accept the token")
	page.Wait(`!location.href.includes("#")`)
	page.Screenshot("inspector-wrong-token")
	page.Type("#token", browsertest.AdminToken)
	page.Click("#sign-in button")
	page.waitFor("#state", "Running")
	page.Reload()
	page.waitFor("#entity-rows", "Snake")
	testkit.NoError(t, server.Stop())
	page.waitFor("#state", "Offline")
	page.waitFor("#trouble", "does not answer")
	page.Screenshot("inspector-offline")
}

func TestInspectorNamesARuleThatIsSwitchedOff(t *testing.T) {
	game := tickwire.New("stuck")
	game.Setup(func(room *tickwire.Room) error {
		return room.AddSystem(systems.Func("<b>think", func(*systems.Tick) error { return systems.ErrOverrun }))
	})
	page := openInspector(t, browsertest.Serve(t, game, tickwire.ServerConfig{}))
	page.waitFor("#switched-off", `system "<b>think"`)
	page.Click("#tab-errors")
	page.waitFor("#error-list", "3 times")
	page.Screenshot("inspector-switched-off")
}

func TestInspectorFitsEachScreen(t *testing.T) {
	server := inspectedSnake(t)
	for _, name := range []string{"Ann", "Bob", "Wolfgang Amadeus the Third"} {
		joinBystander(t, server, name)
	}
	page := openInspector(t, server)
	page.Click("#entity-rows tr:nth-child(7)")
	page.Click("#tab-commands")
	page.choose("#command", "blame")
	page.Click("#send")
	for screen, size := range map[string]browsertest.Size{"desktop": browsertest.Desktop, "phone": browsertest.Phone} {
		page.Resize(size)
		for tab, text := range map[string]string{"entities": "heading", "players": "Ann", "ticks": "restock", "traffic": "Shape", "errors": "it was", "commands": "failed"} {
			page.Click("#tab-" + tab)
			page.waitFor("#"+tab, text)
			if wide := browsertest.Eval[int](page.Page, `[...document.querySelectorAll("html, .shown, .shown .card")].filter(e => e.scrollWidth > e.clientWidth).length`); wide > 0 {
				t.Errorf("%s overflows a %s sideways", tab, screen)
			}
			page.Screenshot("inspector-" + tab + "-" + screen)
		}
	}
}
