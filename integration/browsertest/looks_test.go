package browsertest_test

import (
	"fmt"
	"os"
	"testing"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/integration/browsertest"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
)

// TestTheExamplesFitEachScreen is also the source of the manual's screenshots.
func TestTheExamplesFitEachScreen(t *testing.T) {
	for name, dir := range map[string]string{"snake": "examples/snake", "arena": "examples/arena", "platformer": "examples/platformer"} {
		t.Run(name, func(t *testing.T) {
			server := browsertest.Serve(t, testgame.LoadDir(t, "../../"+dir), tickwire.ServerConfig{})
			page := openStock(t, server.PageURL()).awaitGame()
			for _, screen := range []struct {
				name string
				size browsertest.Size
			}{{"desktop", browsertest.Desktop}, {"phone", browsertest.Phone}, {"sideways", browsertest.Sideways}} {
				page.Resize(screen.size)
				page.Wait(`document.querySelector("#world").width === innerWidth * devicePixelRatio`)
				page.Wait(fmt.Sprintf(`document.querySelector(".pad").checkVisibility() === %t`, screen.size.IsPhone))
				page.Wait(`[...document.querySelectorAll("#roster, #controls *")].map(e => e.getBoundingClientRect())
					.every(box => box.left >= 0 && box.top >= 0 && box.right <= innerWidth && box.bottom <= innerHeight)`)
				if os.Getenv("TICKWIRE_SCREENSHOTS") != "" {
					page.awaitAction()
					page.Screenshot(name + "-" + screen.name)
				}
			}
		})
	}
}

// awaitAction waits for a moment worth a picture: the game is under way, and the player is alive among others.
func (p stockPage) awaitAction() {
	for tick := 100; tick <= 500; tick += 100 {
		p.Wait(fmt.Sprint("stock.client.tick > ", tick))
	}
	p.Wait(`!stock.stage.showing.scene.own.entity.components.Dead && stock.stage.painted > 4 && toast.hidden`)
}
