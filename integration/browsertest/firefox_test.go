package browsertest_test

import (
	"fmt"
	"testing"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/integration/browsertest"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
)

func TestFirefoxPlaysSnakeAndTheArena(t *testing.T) {
	firefox := browsertest.LaunchFirefox(t)
	open := func(address string) {
		firefox.Go(address)
		firefox.Wait(`(window.stock = await import("/stock/main.js")).stage.painted > 0 && document.querySelector("#controls kbd")`)
	}
	// confirmed is JavaScript for the server's components of the player's own object.
	const confirmed = "stock.client.entities.get(stock.client.confirmedId(stock.stage.showing.scene.own.entity.id)).components"

	snake := serveSnake(t).PageURL()
	open(snake)
	firefox.Text(`stock.client.onChanged("Snake", ({ components }) => (window.hasTurned ||= components.Snake.turns?.length > 0))`)
	for try := 0; firefox.Text("window.hasTurned") != "true"; try++ {
		if try == 200 {
			t.Fatal("the snake has taken no turn")
		}
		for _, letter := range []string{"w", "a"} {
			firefox.SetKey(letter, true)
			firefox.SetKey(letter, false)
		}
		firefox.Text(`await new Promise(done => stock.client.onTick(done))`)
	}
	player := firefox.Text("stock.client.player")
	t.Log("snake was played over", firefox.Text("stock.client.transport"))
	open(snake + "?transport=websocket")
	testkit.Equal(t, firefox.Text("stock.client.player"), player)

	open(browsertest.Serve(t, testgame.LoadDir(t, "../../examples/arena"), tickwire.ServerConfig{}).PageURL())
	firefox.Wait("stock.client.isPredicted")
	for letter, sign := range map[string]int{"a": -1, "d": 1} {
		firefox.SetKey(letter, true)
		firefox.Wait(fmt.Sprintf("%s.AgentInput.moveX === %d", confirmed, sign))
		firefox.SetKey(letter, false)
	}
}
