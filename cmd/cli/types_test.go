package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/internal/testkit"
)

func runTypes(t *testing.T, args ...string) (status int, output string) {
	var out strings.Builder
	status = Run(t.Context(), nil, append([]string{"types"}, args...), &out, &out)
	return status, out.String()
}

func textOf(path ...string) string { return string(testkit.Must(os.ReadFile(filepath.Join(path...)))) }

func TestTypesDescribeEveryKindOfRoom(t *testing.T) {
	dir := testkit.WriteFiles(t, t.TempDir(), testkit.Files{
		"game.lua": `
			World:Component("Hand", {
			  cards = { type = "enum[]", values = { "ace", 'the "joker"' }, send = "owner" },
			  deck = { type = "int[]", send = "never" }, rival = "entity", private = "bool" })
			Commands:Define("play card", { from = "player", run = print, params = {
			  card = "int", on = { type = "entity", optional = true }, note = { type = "string", default = "" } } })
			Commands:Define("deal", { run = print })`,
		"rooms/duel.lua": `
			World:Component("Clock", { left = "float", round = "int" })
			Commands:Define("quit", { from = "player", run = print })`,
		"rooms/race.lua": `
			World:Component("Clock", { left = "string" })
			Commands:Define("quit", { from = "player", run = print, params = { lap = "int" } })`,
	})
	for range 2 { // The second run replaces the files of the first.
		if status, output := runTypes(t, dir); status != 0 || strings.Contains(output, "warning") {
			t.Fatalf("status %d: %s", status, output)
		}
	}
	for file, want := range map[string]struct{ has, lacks []string }{
		"game.d.ts": {[]string{
			`Hand: { readonly cards?: readonly ("ace" | "the \"joker\"")[]; readonly rival: number | null; readonly private: boolean; };`,
			`Clock: { readonly left: number | string; readonly round?: number; };`,
			`"play card": { card: number; on?: number | null; note?: string; };`,
			`quit: Record<string, never> | { lap: number; };`,
			`Position: { readonly x: number;`,
		}, []string{"deck", "deal"}},
		"game.lua": {[]string{
			`---@class game.Hand ---@field cards string[] ---@field deck integer[] ---@field rival Entity? ---@field ["private"] boolean`,
			`---@class Entity ---@field Clock game.Clock ---@field Hand game.Hand`,
			`---@field left number|string`,
			`---@param name "play card" ---@param params { card: integer, on?: Entity?, note?: string }`,
			`---@param name "deal" ---@param params? { }`,
		}, []string{"Position"}},
		"tickwire.lua": {has: []string{"---@class Position"}},
	} {
		got := strings.Join(strings.Fields(textOf(dir, "types", file)), " ")
		for _, text := range want.has {
			testkit.Contains(t, got, text)
		}
		for _, text := range want.lacks {
			if strings.Contains(got, text) {
				t.Errorf("%s has %q", file, text)
			}
		}
	}
}

func TestTypesWritesNothingAfterAMistake(t *testing.T) {
	dir := testkit.WriteFiles(t, t.TempDir(), testkit.Files{"game.lua": "", "types/game.d.ts": "// mine"})
	broken := testkit.WriteFiles(t, t.TempDir(), testkit.Files{"game.lua": "", "rooms/duel.lua": `error("not yet")`})
	fresh := filepath.Join(dir, "fresh.ts")
	for want, args := range map[string][]string{
		"does not come from this command": {dir},
		"ends in .ts or .lua":             {dir, "--out", fresh, "--out", filepath.Join(dir, "game.js")},
		"duel.lua:1: not yet":             {broken, "--out", fresh},
	} {
		if status, output := runTypes(t, args...); status == 0 || !strings.Contains(output, want) {
			t.Errorf("%q: status %d, and no %q in %s", args, status, want, output)
		}
	}
	written := testkit.Must(filepath.Glob(filepath.Join(dir, "types", "*")))
	if _, err := os.Stat(fresh); err == nil || len(written) != 1 || textOf(written[0]) != "// mine" {
		t.Errorf("the folder types has %q, and of %s there is %v", written, fresh, err)
	}
}

func TestTheViteExampleHasTodaysTypes(t *testing.T) {
	fresh := filepath.Join(t.TempDir(), "game.d.ts")
	if status, output := runTypes(t, "../../examples/snake", "--out", fresh); status != 0 {
		t.Fatal(output)
	}
	if textOf(fresh) != strings.ReplaceAll(textOf("../../js/example/src/game.d.ts"), "\r", "") {
		t.Error("js/example/src/game.d.ts is out of date: run npm --prefix js/example run types")
	}
}
