package browsertest_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/integration/browsertest"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
	"github.com/tickwire/tickwire/netsync/transport/quic"
)

// mine is JavaScript for the components of the player's own object.
const mine = "stock.stage.showing.scene.own.entity.components"

func TestThePlatformerIsPlayedWithKeys(t *testing.T) {
	server := browsertest.Serve(t, testgame.LoadDir(t, "../../examples/platformer"), tickwire.ServerConfig{})
	p := openStock(t, server.PageURL()+"?name=Ann").awaitGame()
	p.WaitText("Jump")
	p.KeyDown("ArrowRight")
	p.Wait(mine + `.Touching.right && ` + mine + `.Position.x > 12`) // The first hill is in the way.
	p.KeyDown("Space")
	p.Wait(mine + `.Score.points > 0`)
}

func TestAMageWalksAndThrowsFire(t *testing.T) {
	server := browsertest.Serve(t, testgame.LoadDir(t, "../../examples/mages"), tickwire.ServerConfig{})
	p := openStock(t, server.PageURL()).awaitGame()
	p.WaitText("Fire")
	p.KeyDown("ArrowUp")
	p.Wait(mine + `.Position.y > 0`)
	p.Press("Space")
	p.Wait(`stock.client.query("Graveyard")[0].components.Graveyard.count === 1`)
}

// longHands deals hands of 20 cards, and leaves the turn with the first player.
const longHands = `
World:System("clock", { run = function() end })
Players:OnJoin(function(player)
  local cards, t = require("cards").all(), World:First("Table").Table
  player.Hand.cards, player.Hand.size = { table.unpack(cards, 1, 20) }, 20
  t.pile, t.turn = { cards[1] }, t.turn or player
end)`

func TestCardsFitAPhoneAndArePlayedByKeyboard(t *testing.T) {
	dir := t.TempDir()
	testkit.NoError(t, os.CopyFS(dir, os.DirFS("../../examples/cards")))
	testkit.NoError(t, os.CopyFS(filepath.Join(dir, "mods", "long"), script(longHands)))
	server := browsertest.Serve(t, testgame.LoadDir(t, dir), tickwire.ServerConfig{})
	p := openStock(t, server.PageURL())
	const hand = `[...document.querySelectorAll("[data-name=hand] > *")]`
	p.Wait(hand + `.length === 20`)
	for _, name := range []string{"Bob", "Cy", "Dee"} {
		defer testkit.Must(client.Join(t.Context(), quic.Dial, server.URL(), client.Config{Name: name})).Close()
	}
	p.WaitText("Dee")
	for _, size := range []browsertest.Size{{Width: 720, Height: 340, IsPhone: true}, {Width: 360, Height: 600, IsPhone: true}} {
		p.Resize(size)
		p.Wait(hand + `.every(card => {
			const box = card.getBoundingClientRect()
			return box.width >= 28 && box.left >= 0 && box.right <= innerWidth && box.bottom <= innerHeight &&
				card.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2))
		})`)
		p.Screenshot(fmt.Sprint("cards-hand-", size.Width))
	}
	for tabs := 0; !browsertest.Eval[bool](p.Page, `document.activeElement === `+hand+`[1]`); tabs++ {
		if tabs == 10 {
			t.Fatal("Tab does not reach the second card")
		}
		p.Press("Tab")
	}
	p.Press("Enter")
	p.Wait(hand + `.length === 19`)
}
