package tickwire_test

import (
	"context"
	"io"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/tickwire/tickwire"
)

func TestThePagesLinkServesTheGameAndFollowsItsImages(t *testing.T) {
	dir := t.TempDir()
	succeed(t, os.WriteFile(filepath.Join(dir, "game.lua"), nil, 0o666))
	game, err := tickwire.Load(dir)
	succeed(t, err)
	game.Settings.Name, game.Settings.TickRate = "pictured", 12
	log := make(lines, 1000)
	server, err := tickwire.NewServer(game, tickwire.ServerConfig{Listen: "127.0.0.1:0", Watch: true, Logger: slog.New(slog.NewTextHandler(log, nil))})
	succeed(t, err)
	ctx, stop := context.WithCancel(t.Context())
	result := make(chan error)
	go func() { result <- server.Run(ctx) }()
	defer func() { stop(); succeed(t, <-result) }()
	fetch := func(path string) string {
		response, err := http.Get(server.PageURL() + path)
		succeed(t, err)
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		succeed(t, err)
		return string(body)
	}

	log.await(t, "page="+server.PageURL())
	wantTexts(t, fetch("game"), `{"name":"pictured","plane":"xy","tickRate":12}`)
	wantTexts(t, fetch("images/dot.gif"), "no such picture")
	staged := t.TempDir()
	succeed(t, os.WriteFile(filepath.Join(staged, "dot.gif"), []byte("GIF89a dot"), 0o666))
	succeed(t, os.Rename(staged, filepath.Join(dir, "images")))
	log.await(t, "reloaded")
	wantTexts(t, fetch("images/dot.gif"), "GIF89a dot")
}
