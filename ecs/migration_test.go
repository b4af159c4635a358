package ecs_test

import (
	"errors"
	"fmt"
	"testing"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
)

type Fighter struct{ XP, Gold int32 }

type Hero struct {
	Experience int32 `net:"was=exp|xp"`
	Cents      int32
}

func (Hero) ComponentOptions() ecs.ComponentOptions {
	return ecs.ComponentOptions{Was: []string{"Fighter"}, Version: 2, Migrate: func(old ecs.Fields, version int) (ecs.Fields, error) {
		gold := old["gold"].(int32)
		if gold < 0 {
			return nil, errors.New("debts are not supported")
		}
		return ecs.Fields{"cents": gold * 100}, nil
	}}
}

func fighterState(gold int32) ([]byte, ecs.Entity) {
	w := ecs.NewWorld(ecs.Config{})
	e := testkit.Must(w.Spawn(nil, Fighter{XP: 7, Gold: gold}))
	return w.AppendState(nil), e
}

func restoreWhole(t *testing.T, w *ecs.World, state []byte) {
	t.Helper()
	losses, err := w.Restore(state, nil)
	testkit.NoError(t, errors.Join(append(losses, err)...))
}

func TestAStructIsMigratedOnceWheneverItIsFirstUsed(t *testing.T) {
	for _, registersFirst := range []bool{true, false} {
		state, e := fighterState(3)
		for restarts := range 4 {
			w := ecs.NewWorld(ecs.Config{})
			if registersFirst {
				testkit.Must(ecs.Register[Hero](w))
			}
			if restoreWhole(t, w, state); restarts%2 == 1 { // Every other run does not use the struct at all.
				testkit.Equal(t, *ecs.NewMap[Hero](w).Get(e), Hero{Experience: 7, Cents: 300})
				testkit.Equal(t, len(w.Components()), 1)
			}
			state = w.AppendState(nil)
		}
	}
}

func TestAMigrateThatFailsAtAStructsFirstUseChangesNothing(t *testing.T) {
	state, _ := fighterState(-1)
	w := ecs.NewWorld(ecs.Config{})
	restoreWhole(t, w, state)
	_, err := ecs.Register[Hero](w)
	testkit.ErrorContains(t, err, "Hero of entity 1 cannot be migrated", "migration_test.go:20", "debts")
	testkit.DeepEqual(t, w.AppendState(nil), state)
}

func TestValuesUnderTwoNamesAreNotMerged(t *testing.T) {
	w := ecs.NewWorld(ecs.Config{})
	both := testkit.Must(w.Define(testkit.Must(testkit.Must(ecs.NewSchema("Hero",
		ecs.Field{Name: "xp", Kind: ecs.Int, Default: 1}, ecs.Field{Name: "experience", Kind: ecs.Int})).WithOptions(ecs.ComponentOptions{Version: 2}))))
	former := testkit.Must(w.Define(testkit.Must(ecs.NewSchema("Fighter"))))
	e := testkit.Must(w.Spawn(nil, testkit.Must(both.Patch(ecs.Fields{"xp": 2, "experience": 3})), testkit.Must(former.Patch(nil))))

	restored := ecs.NewWorld(ecs.Config{})
	heroes := ecs.NewMap[Hero](restored)
	testkit.Equal(t, fmt.Sprint(testkit.Must(restored.Restore(w.AppendState(nil), nil))),
		"[Hero.xp is no longer declared, and would be lost on entity 1 Fighter is no longer declared, and would be lost on entity 1]")
	testkit.Equal(t, heroes.Get(e).Experience, 3)
}
