package frontend_test

import "testing"

func TestARunnerSettlesOnlyOnceTheGamesModulesHaveStarted(t *testing.T) {
	r, hud := run(t, ""), build(t, "Hud", "")
	if r.Settled() {
		t.Error("settled before the game's offer")
	}
	r.tell(offerOf(hud))
	r.frames(1)
	if r.Settled() {
		t.Error("settled during the download")
	}
	r.serve(hud)
	if !r.Settled() {
		t.Errorf("not settled with %+v", r.Statuses())
	}
}
