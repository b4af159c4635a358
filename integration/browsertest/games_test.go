package browsertest_test

import (
	"testing"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/integration/browsertest"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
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
