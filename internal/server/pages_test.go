package server_test

import (
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
	"github.com/tickwire/tickwire/netsync/transport"
)

func TestThePagesLinkServesTheGameAndFollowsItsImages(t *testing.T) {
	dir := t.TempDir()
	testkit.NoError(t, os.WriteFile(filepath.Join(dir, "game.lua"), nil, 0o666))
	game := testgame.LoadDir(t, dir)
	game.Settings.Name, game.Settings.TickRate = "pictured", 12
	log := make(lines, 1000)
	server := testgame.Serve(t, game, tickwire.ServerConfig{Listen: "127.0.0.1:0", Watch: true, Logger: slog.New(slog.NewTextHandler(log, nil))})
	fetch := func(path string) string {
		response, err := http.Get(server.PageURL() + path)
		testkit.NoError(t, err)
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		testkit.NoError(t, err)
		return string(body)
	}

	log.await(t, "page="+server.PageURL())
	testkit.Contains(t, fetch("game"), `{"name":"pictured","plane":"xy","tickRate":12,"visibility":"all","watch":true}`)
	testkit.Contains(t, fetch("images/dot.gif"), "no such picture")
	staged := t.TempDir()
	testkit.NoError(t, os.WriteFile(filepath.Join(staged, "dot.gif"), []byte("GIF89a dot"), 0o666))
	testkit.NoError(t, os.Rename(staged, filepath.Join(dir, "images")))
	log.await(t, "reloaded")
	testkit.Contains(t, fetch("images/dot.gif"), "GIF89a dot")

	testkit.Equal(t, fetch("watch"), "")
	testkit.NoError(t, os.WriteFile(filepath.Join(dir, "game.lua"), []byte("return return"), 0o666))
	log.await(t, "reload refused")
	testkit.Contains(t, fetch("watch"), "game.lua:1")
	afar := httptest.NewRecorder() // The request below is only handed over, and has a remote address that is not local.
	server.Handler().ServeHTTP(afar, httptest.NewRequest(http.MethodGet, server.PageURL()+"watch", nil))
	testkit.Equal(t, afar.Body.String(), "The server's log says why.")
}

func TestImagesChangeOnlyWithAReloadThatMainTakes(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	save := func(name, text string) {
		draft := filepath.Join(t.TempDir(), "draft")
		testkit.NoError(t, os.WriteFile(draft, []byte(text), 0o666))
		testkit.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777))
		testkit.NoError(t, os.Rename(draft, filepath.Join(dir, name)))
	}
	save("images/dot.gif", "GIF89a old")
	save("game.lua", `World:Component("Gold")
		World:OnStart(function() if Room.Name == "vault" then World:Spawn({ Gold = {} }) end end)`)
	game := testgame.LoadDir(t, dir)
	log, listener := make(lines, 1000), transport.NewMemoryListener()
	server := testgame.Serve(t, game, tickwire.ServerConfig{Watch: true, Listener: listener, Logger: slog.New(slog.NewTextHandler(log, nil))})
	image := func() string {
		answer := httptest.NewRecorder()
		server.Handler().ServeHTTP(answer, httptest.NewRequest(http.MethodGet, "http://localhost/images/dot.gif", nil))
		return answer.Body.String()
	}
	player, err := client.Join(t.Context(), listener.Dial, "tickwire://memory/vault", client.Config{})
	testkit.NoError(t, err)
	defer player.Close()

	save("game.lua", `World:OnStart(function() error("not yet") end)`)
	log.await(t, "not yet")
	save("images/dot.gif", "GIF89a new")
	save("game.lua", `World:OnStart(function() error("nor now") end)`)
	log.await(t, "nor now")
	testkit.Contains(t, image(), "GIF89a old")

	save("game.lua", "-- without Gold")
	log.await(t, "only room vault keeps its old code")
	testkit.Contains(t, image(), "GIF89a new")
}
