package server_test

import (
	"io"
	"log/slog"
	"net/http"
	"testing"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
)

func TestAWatchedServerFollowsTilesetsAndServesOnlyTheirPictures(t *testing.T) {
	const tileset = `<tileset tilewidth="8" tileheight="8"><image source="rock.svg" width="8" height="8"/></tileset>`
	dir := testkit.WriteFiles(t, t.TempDir(), testkit.Files{"game.lua": "", "art/rock.tsx": tileset, "art/rock.svg": "<svg>old</svg>", "art/other.svg": "<svg/>"})
	log := make(lines, 1000)
	server := testgame.Serve(t, testgame.LoadDir(t, dir), tickwire.ServerConfig{Listen: "127.0.0.1:0", Watch: true, Logger: slog.New(slog.NewTextHandler(log, nil))})
	fetch := func(name string) string {
		response := testkit.Must(http.Get(server.PageURL() + "images/~/" + name))
		defer response.Body.Close()
		return string(testkit.Must(io.ReadAll(response.Body)))
	}
	save := func(name, text string) {
		testkit.WriteFiles(t, dir, testkit.Files{name: text})
		log.await(t, "reloaded")
	}

	save("maps/cave.tmx", `<map width="1" height="1" tilewidth="8" tileheight="8"><tileset firstgid="1" source="../art/rock.tsx"/></map>`)
	testkit.Equal(t, fetch("art/rock.svg"), "<svg>old</svg>")
	save("art/rock.svg", "<svg>new</svg>")
	testkit.Equal(t, fetch("art/rock.svg"), "<svg>new</svg>")
	for _, name := range []string{"maps/cave.tmx", "art/rock.tsx", "art/other.svg", "game.lua"} {
		testkit.Contains(t, fetch(name), "no such picture")
	}
}
