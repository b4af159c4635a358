package testroom

import (
	"testing"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/systems"
)

// A Room wraps a systems.Room with helper methods, which end the test on an error.
type Room struct {
	*systems.Room
	T testing.TB
	// Log collects what a room from [New] logs.
	Log testkit.Log
	// AfterTick, if set, runs after each tick of Step.
	AfterTick func()
}

// New returns a room that has not started.
func New(t testing.TB, config systems.Config) *Room {
	r := &Room{T: t}
	if config.Logger == nil {
		config.Logger = r.Log.Logger()
	}
	r.Room = systems.NewRoom(config)
	return r
}

// Step runs ticks.
func (r *Room) Step(ticks int) {
	r.T.Helper()
	for range ticks {
		testkit.NoError(r.T, r.Tick())
		if r.AfterTick != nil {
			r.AfterTick()
		}
	}
}

// Spawn adds an entity with these components to the main store.
func (r *Room) Spawn(values ...any) ecs.Entity {
	r.T.Helper()
	return r.SpawnIn(ecs.MainStore, values...)
}

// SpawnIn adds an entity with these components to a store.
func (r *Room) SpawnIn(store string, values ...any) ecs.Entity {
	r.T.Helper()
	e, err := r.World().Store(store).Spawn(nil, values...)
	testkit.NoError(r.T, err)
	return e
}

// Admit joins a player who has no client.
func (r *Room) Admit(applicant systems.Applicant) ecs.Entity {
	r.T.Helper()
	player, err := r.Join(applicant)
	testkit.NoError(r.T, err)
	return player
}
