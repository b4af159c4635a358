package frontend_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/wire/modmsg"
	"github.com/tickwire/tickwire/scripting/frontend"
	"github.com/tickwire/tickwire/scripting/module"
)

func TestAGamesPlainModulesFollowItsOffer(t *testing.T) {
	noise := make([]byte, 600<<10)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	r := newRig(t, frontend.HeadlessConfig{})
	if inFlight := r.serve(build(t, "Hud", echo("one"), "sounds/noise.wav", string(noise))); inFlight != 4 {
		t.Errorf("%d chunks were in flight", inFlight)
	}
	r.ping("one")
	testkit.ErrorContains(t, r.Remove("Hud"), "a part of the game")
	r.serve(build(t, "Hud", echo("two")))
	r.ping("two")
	r.serve(build(t, "Hud", `error("boom")`))
	r.ping("boom", "two")
	r.serve()
	r.ping()
	if len(r.Statuses()) > 0 {
		t.Errorf("there is still %+v", r.Statuses())
	}
}

func TestADownloadMustMatchItsOffer(t *testing.T) {
	r, m := newRig(t, frontend.HeadlessConfig{}), build(t, "Hud", `print("ran")`)
	r.tell(offerOf(m))
	r.frames(1)
	r.tell(modmsg.Chunk{Hash: m.Hash(), Bytes: make([]byte, len(m.Pack()))})
	r.is("Hud", frontend.Refused, "does not match the hash")

	offer := offerOf(m)
	offer.Modules[0].Name = "Other"
	r.tell(offer)
	r.frames(1)
	r.tell(modmsg.Chunk{Hash: m.Hash(), Bytes: m.Pack()})
	r.is("Other", frontend.Refused, "not the module that the game offered")
}

func TestAGamesReflexModuleRunsOnceChosen(t *testing.T) {
	r, aim := newRig(t, frontend.HeadlessConfig{}), reflex(t, "Aim", echo("one"))
	testkit.NoError(t, r.ChooseOffered("Aym", nil))
	r.serve(aim)
	r.is("Aym", frontend.Refused, `"Aim"`)
	testkit.ErrorContains(t, r.ChooseOffered("Other", nil), "offers no")
	if !slices.Equal(r.Offered(), []string{"Aim"}) || len(r.game.sent) > 0 {
		t.Fatalf("offers %q, and sent %+v", r.Offered(), r.game.sent)
	}
	testkit.NoError(t, r.ChooseOffered("Aim", nil))
	r.serve(aim)
	r.accept()
	r.ping("offers no", "one")
	r.serve(reflex(t, "Aim", echo("two")))
	r.accept()
	r.ping("two")
	r.serve()
	r.is("Aim", frontend.Stopped, "no longer")
}

func TestAPlayersOwnModuleTakesThePlaceOfTheGames(t *testing.T) {
	r, games := run(t, echo("own")), build(t, "M", echo("game's"))
	r.serve(games)
	r.ping("in place of", "own")
	testkit.NoError(t, r.Remove("M"))
	r.serve(games)
	r.ping("game's")
}

func TestAGameRunsABoundedNumberOfModules(t *testing.T) {
	var modules []*module.Module
	for i := range 33 {
		modules = append(modules, build(t, fmt.Sprint("M", i), ""))
	}
	r := newRig(t, frontend.HeadlessConfig{})
	r.serve(modules...)
	r.is("M31", frontend.Running, "")
	r.is("M32", frontend.Refused, "32 modules")
}
