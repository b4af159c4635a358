package benchmarks

import (
	"errors"
	"hash/fnv"
	"runtime"
	"testing"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/systems"
)

// tangle has what threads could get in each other's way over: texts, a lane that starts
// blank, and references from every shard to an entity that only its owner sees.
func tangle(room *systems.Room, entities int) (scenario, error) {
	type tie struct {
		To   ecs.Entity
		Note string
	}
	d, err := newDrifters(room.World(), entities-1, fieldSide)
	if err != nil {
		return scenario{}, err
	}
	all, ties, places := d.query.AppendEntities(nil), ecs.NewMap[tie](d.world), ecs.NewMap[components.Position](d.world)
	var secret ecs.Entity
	room.OnJoin(func(player ecs.Entity, _ any) (err error) {
		secret, err = d.world.Spawn(nil, components.NetComponent{To: components.ToOwner}, components.Owner{Player: player})
		return err
	})
	chosen := d.share(1)
	return scenario{draw: func() { d.pick(chosen) }, play: func(tick *systems.Tick) error {
		d.move(tick.Delta)
		for _, row := range chosen {
			places.Get(all[row]).Z++
			if err := ties.Add(all[row], tie{secret, string(rune('a' + tick.Number%26))}); err != nil {
				return err
			}
		}
		return nil
	}}, nil
}

func TestClientsGetTheSameBytesFromAnyNumberOfThreads(t *testing.T) {
	for name, build := range map[string]func() (*scenarioRun, error){
		"jitter": func() (*scenarioRun, error) { return newScenarioRun(jitter, 40_000) },
		"tangle": func() (*scenarioRun, error) { return newScenarioRun(tangle, 40_000) },
		"crowd":  func() (*scenarioRun, error) { return newCrowd(crowdEntities, 70) },
	} {
		if one, four := sumOfBatches(t, build, 1), sumOfBatches(t, build, 4); one != four {
			t.Errorf("%s: the batches of one thread sum to %x, and those of four to %x", name, one, four)
		}
	}
}

func sumOfBatches(t *testing.T, build func() (*scenarioRun, error), threads int) uint64 {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(threads))
	s, err := build()
	sum := fnv.New64()
	for tick := 0; tick < 5 && err == nil; tick++ {
		err = s.tick()
		for _, p := range s.peers {
			for _, frame := range p.Frames() {
				sum.Write(frame)
				err = errors.Join(err, p.Take(frame))
			}
		}
	}
	if err == nil {
		err = s.verify()
	}
	if err != nil {
		t.Fatal(err)
	}
	return sum.Sum64()
}
