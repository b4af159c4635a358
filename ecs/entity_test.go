package ecs

import "testing"

func TestGenerationsNearTheirLimitsNeverRepeatAnID(t *testing.T) {
	for _, start := range []uint32{1<<16 - 2, maxGeneration - 2} {
		w := NewWorld(Config{})
		first := must(w.Spawn(nil))
		w.Despawn(first)
		w.locations[first.Index()].row = start
		seen := map[Entity]bool{first: true}
		for range 6 {
			e := must(w.Spawn(nil))
			if seen[e] || !w.Alive(e) || w.Alive(first) || e >= 1<<53 {
				t.Fatalf("from generation %d: got %d after %v", start, e, seen)
			}
			seen[e] = true
			w.Despawn(e)
		}
	}
}
