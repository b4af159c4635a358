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
