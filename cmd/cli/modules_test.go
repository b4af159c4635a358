//go:build unix

package cli

import (
	"strings"
	"syscall"
	"testing"
)

const (
	fireKey = `{"Actions": [{"Name": "Fire", "Binding": {"Path": "<Keyboard>/v"}}]}`
	// sayingGame prints what players say, to the server's standard error.
	sayingGame = `Commands:Define("say", { from = "reflex", params = { text = "string" }, run = function(params) print(params.text) end })`
)

func serveSayingGame(t *testing.T, uploads string) (server *process, url string) {
	return startServer(t, saveFiles(t, t.TempDir(), map[string]string{"game.json": `{"uploads": "` + uploads + `"}`, "game.lua": sayingGame}))
}

func reflexFolder(t *testing.T, main, server string) string {
	return saveFiles(t, t.TempDir(), map[string]string{
		"module.json": `{"Name": "M", "IsReflex": true}`, "inputs.json": fireKey, "scripts/main.lua": main, "scripts/server.lua": server,
	})
}

func TestClientReloadsEitherHalfWhenItIsSaved(t *testing.T) {
	asks := func(word string) string { return `Network:SendTable({ "` + word + `" })` }
	answers := func(word string) string {
		return `Network:OnTableReceived(function(t) print(t[1] .. " ` + word + `") end)`
	}
	_, url := serveSayingGame(t, "any")
	dir := reflexFolder(t, asks("red"), answers("fox"))
	player := start(t, "client", url, "--module", dir, "--storage", "")
	player.await(player.stderr, "[M] [scripts/server.lua:1]: red fox")
	for _, save := range []struct{ file, text, want string }{
		{"scripts/main.lua", asks("grey"), "grey fox"},
		{"scripts/server.lua", answers("wolf"), "grey wolf"},
		{"scripts/server.lua", `error("boom")`, "the old version runs on"},
		{"scripts/main.lua", "local = 1", "was not reloaded"},
	} {
		saveFiles(t, dir, map[string]string{save.file: save.text})
		player.await(player.stderr, save.want)
	}
	player.signal(syscall.SIGINT).finish(0, "")
}

func TestAKeyWaitsForTheGamesOwnModules(t *testing.T) {
	_, url := startServer(t, saveFiles(t, t.TempDir(), map[string]string{
		"game.lua":                     "",
		"modules/hud/module.json":      `{"Name": "Hud"}`,
		"modules/hud/inputs.json":      fireKey,
		"modules/hud/scripts/main.lua": `InputActions:FindAction("Fire"):OnPerformed(function() print("fired") end)`,
	}))
	own := saveFiles(t, t.TempDir(), map[string]string{"module.json": `{"Name": "Own"}`, "scripts/main.lua": ""})
	player := start(t, "client", url, "--module", own, "--press", "<Keyboard>/v", "--storage", "")
	player.await(player.stderr, "[Hud] [scripts/main.lua:1]: fired")
}

func TestEachBotRunsBothHalvesOfItsModule(t *testing.T) {
	dir := reflexFolder(t,
		`InputActions:FindAction("Fire"):OnPerformed(function() Network:SendTable({ "fired" }) end)`,
		`Network:OnTableReceived(function(t) Commands:Send("say", { text = t[1] }) end)`)
	server, url := serveSayingGame(t, "any")
	run := start(t, "bots", url, "--count", "3", "--rate", "0", "--duration", "1h", "--module", dir, "--press", "<Keyboard>/v")
	for range 3 {
		server.await(server.stderr, "fired")
	}
	if report := string(run.signal(syscall.SIGINT).finish(1, "interrupted")); !strings.Contains(report, "3 of 3 joined, 0 dropped") {
		t.Error(report)
	}
}

func TestARefusedModuleFailsClientAndBots(t *testing.T) {
	const reason = "only the server.lua of the game's own modules"
	_, url := serveSayingGame(t, "listed")
	dir := reflexFolder(t, "", "print(1)")
	player := start(t, "client", url, "--module", dir, "--storage", "")
	player.await(player.stderr, reason)
	player.signal(syscall.SIGINT).finish(1, `module "M" is refused`)
	report := start(t, "bots", url, "--count", "1", "--duration", "30s", "--module", dir).finish(1, "1 were dropped")
	if !strings.Contains(string(report), reason) {
		t.Errorf("%s", report)
	}
}
