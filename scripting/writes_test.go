package scripting_test

import (
	"testing"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
)

// An exposed column would be compared in every tick, and would hide missing notes from the audit.
func TestLuaExposesNoColumnAndClientsGetEveryWrite(t *testing.T) {
	room := newTwin(t)
	for seed := range 150 {
		room.play(ecs.Fields{"seed": float64(1 + seed), "steps": float64(1 + seed%5), "ending": []string{"success", "success", "error"}[seed%3]})
		room.tick() // This compares each replica with the world.
	}
	for _, name := range []string{"All", "Bag", "NetComponent", "Position", "Health", "Owner", "Parent"} {
		if _, isComplete := testkit.Must(room.World().Component(name)).WriteCount(); !isComplete {
			t.Errorf("a column of %s is exposed", name)
		}
	}
}
