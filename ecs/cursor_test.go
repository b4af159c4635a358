package ecs_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
)

type Pet struct{ Master ecs.Entity }

// editAtRandom spawns, despawns or moves one of a query's entities, or now and then all of them.
func editAtRandom(w *ecs.World, all *ecs.Query, random *rand.Rand, spawned ...any) {
	health := ecs.NewMap[Health](w)
	ids := all.AppendEntities(nil)
	switch n := random.IntN(1000); {
	case n < 2:
		all.Remove(health.Component())
	case n < 400 || len(ids) == 0:
		testkit.Must(w.Spawn(nil, spawned...))
	case n < 700:
		w.Despawn(ids[random.IntN(len(ids))])
	case n < 900:
		ok(health.Add(ids[random.IntN(len(ids))], Health{}))
	default:
		health.Remove(ids[random.IntN(len(ids))])
	}
}

func TestACursorGivesWhatMatchedWhenItWasMade(t *testing.T) {
	w, random := newWorld(), rand.New(rand.NewPCG(1, 2))
	testkit.Must(w.Spawn(nil, Position{}, Velocity{}))
	for range 300 {
		testkit.Must(w.Spawn(nil, Position{}))
		testkit.Must(w.Spawn(nil, Position{}, Health{}))
	}
	testkit.Must(w.Spawn(nil, Position{}, Bag{}))
	q := ecs.NewQuery1[Position](w).Query
	var cursors [20]ecs.Cursor
	var wanted [20][]ecs.Entity
	for range 10_000 {
		editAtRandom(w, q, random, Position{})
		i := random.IntN(len(cursors))
		ids, _ := cursors[i].Next()
		if !slices.Equal(ids, wanted[i][:len(ids)]) || len(ids)+cursors[i].Len() != len(wanted[i]) {
			t.Fatalf("got %v and %d more, want %v", ids, cursors[i].Len(), wanted[i])
		}
		if wanted[i] = wanted[i][len(ids):]; len(ids) == 0 {
			cursors[i], wanted[i] = q.Cursor(), q.AppendEntities(nil)
		}
	}
}

func TestSelectAgreesWithAScan(t *testing.T) {
	w, random := newWorld(), rand.New(rand.NewPCG(3, 4))
	pets := ecs.NewMap[Pet](w)
	index := testkit.Must(w.Index(pets.Component(), "master"))
	masters := []ecs.Entity{testkit.Must(w.Spawn(nil)), testkit.Must(w.Spawn(nil)), testkit.Must(w.Spawn(nil))}
	queries := []*ecs.Query{ecs.NewQuery1[Pet](w).Query, ecs.NewQuery1[Health](w).Query}
	// The last master is rare, so that its pets are quicker to look up than to scan for.
	anyMaster := func() ecs.Entity { return masters[random.IntN(101)/50] }
	for range 3000 {
		switch e := queries[0].First(); {
		case e == ecs.None || random.IntN(4) > 0:
			editAtRandom(w, queries[0], random, Pet{anyMaster()})
		case random.IntN(2) == 0:
			pets.Get(e).Master = anyMaster()
			pets.Component().Touch(e)
		default:
			pets.Get(e).Master = anyMaster()
			index.Expire()
		}
		q, master := queries[random.IntN(2)], masters[random.IntN(3)]
		want := slices.DeleteFunc(q.AppendEntities(nil), func(e ecs.Entity) bool { return pets.Get(e).Master != master })
		slices.Sort(want)
		if got, _ := index.Select(q, master); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}
