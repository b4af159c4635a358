package tickwire_test

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tickwire/tickwire"
)

func TestCheckOfALoadedGameCoversItsModules(t *testing.T) {
	game, err := tickwire.LoadFS(fstest.MapFS{
		"game.lua":                       {},
		"modules/bad/module.json":        {Data: []byte(`{"Name": "Bad", "IsReflex": true}`)},
		"modules/bad/scripts/main.lua":   {Data: []byte(`Sounds:GetSound("hit.wav") require("absent")`)},
		"modules/bad/scripts/server.lua": {Data: []byte(`require("main")`)},
	}, "game")
	if err != nil {
		t.Fatal(err)
	}
	report, err := game.Check(t.Context())
	for _, want := range []string{`module "Bad": scripts/main.lua:1: require`, `module "Bad": scripts/server.lua:1: require`} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a mistake with %q", err, want)
		}
	}
	warned := slices.ContainsFunc(report.Warnings, func(w string) bool { return strings.HasPrefix(w, `module "Bad": scripts/main.lua:1: GetSound`) })
	if !warned || report.Modules != 1 {
		t.Errorf("got %+v, want one module and a warning about its sound", report)
	}
}

func TestCheckListsTheAssetNamesThatAreWithheld(t *testing.T) {
	file := func(text string) *fstest.MapFile { return &fstest.MapFile{Data: []byte(text)} }
	game, err := tickwire.LoadFS(fstest.MapFS{
		"game.lua":          file(`World:Component("Card", { rank = { type = "string", send = "owner" }, odds = { type = "int", send = "never" } })`),
		"assets/card.json":  file(`{"public": true, "components": {"NetComponent": {}, "Card": {}}}`),
		"assets/ace.json":   file(`{"extends": "card", "components": {"Card": {"rank": "ace"}}}`),
		"assets/joker.json": file(`{"extends": "card", "public": true, "components": {"Card": {"rank": "joker"}}}`),
		"assets/fair.json":  file(`{"public": true, "store": "dice", "components": {"Card": {}}}`),
		"assets/fixed.json": file(`{"store": "dice", "components": {"Card": {"odds": 6}}}`),
		// A mod's file that builds on an asset keeps its base, and whether it is public.
		"mods/m/assets/ace.json":   file(`{"extends": "ace"}`),
		"mods/m/assets/joker.json": file(`{"extends": "joker"}`),
	}, "game")
	if err != nil {
		t.Fatal(err)
	}
	report, err := game.Check(t.Context())
	const why = `, since its own would give away hidden fields; "public": true keeps it`
	want := []string{`asset "ace" has the name "card" for all but its owner` + why, `asset "fixed" has no name for every player` + why}
	if err != nil || !slices.Equal(report.Notes, want) {
		t.Errorf("got %q and %v, want %q", report.Notes, err, want)
	}
}
