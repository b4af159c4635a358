package server_test

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
	"github.com/tickwire/tickwire/netsync/transport"
	"github.com/tickwire/tickwire/netsync/transport/quic"
)

// These tests need real sockets or a real folder's events, and so real time. Package
// client has those of rooms and saves in virtual time.

func TestAClientFindsARestartedServerUnderTheSamePin(t *testing.T) {
	t.Parallel()
	quiet, game := slog.New(slog.DiscardHandler), testgame.Lua(t, "")
	config := tickwire.ServerConfig{Listen: "127.0.0.1:0", Data: t.TempDir(), Logger: quiet}
	first := testgame.Serve(t, game, config)
	url, err := transport.ParseURL(first.URL())
	testkit.NoError(t, err)
	url.Room = "attic"
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	var statuses []client.Status
	player, err := client.Join(ctx, quic.Dial, url.String(), client.Config{Logger: quiet, OnStatus: func(s client.Status) { statuses = append(statuses, s) }})
	testkit.NoError(t, err)
	defer player.Close()

	testkit.NoError(t, first.Stop())
	config.Listen = url.Host
	if second := testgame.Serve(t, game, config); url.Pin == "" || second.URL() != first.URL() {
		t.Fatalf("the URL was %s, and is %s", first.URL(), second.URL())
	}
	for len(statuses) < 2 {
		testkit.NoError(t, player.Next(ctx))
	}
	if !slices.Equal(statuses, []client.Status{client.Reconnecting, client.Resumed}) {
		t.Errorf("statuses %v", statuses)
	}
}

func TestAWatchedServerReloadsEveryRoom(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	save := func(word, fields string) {
		draft := filepath.Join(t.TempDir(), "draft")
		testkit.NoError(t, os.WriteFile(draft, []byte(strings.NewReplacer("WORD", word, "FIELDS", fields).Replace(`
			World:Component("Gold", { FIELDS })
			World:OnStart(function() if Room.Name == "vault" then World:Spawn({ Gold = { coins = 1 } }) end end)
			World:OnLoad(function() print("WORD in " .. Room.Name) end)`)), 0o666))
		testkit.NoError(t, os.Rename(draft, filepath.Join(dir, "game.lua")))
	}
	save("one", `coins = "int"`)
	game := testgame.LoadDir(t, dir)
	log, listener := make(lines, 1000), transport.NewMemoryListener()
	testgame.Serve(t, game, tickwire.ServerConfig{Watch: true, Listener: listener, Logger: slog.New(slog.NewTextHandler(log, nil))})
	join := func(room string) {
		player, err := client.Join(t.Context(), listener.Dial, "tickwire://memory/"+room, client.Config{})
		testkit.NoError(t, err)
		t.Cleanup(player.Close)
	}
	join("attic")
	join("vault")

	save("two", `coins = "int"`)
	for _, text := range []string{"two in main", "two in attic", "two in vault", "reloaded"} {
		log.await(t, text)
	}
	save("three", `bars = "int"`)
	for _, text := range []string{"three in main", "three in attic", "only room vault keeps its old code"} {
		log.await(t, text)
	}
	join("cellar")
	log.await(t, "three in cellar")
}
