package predict

import (
	"strings"
	"testing"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
)

type launcher struct {
	Last  ecs.Entity
	Shots []ecs.Entity
}

func TestAReferenceToAPredictedSpawnIsJudgedByWhatItMeans(t *testing.T) {
	replica, world := ecs.NewWorld(ecs.Config{}), ecs.NewWorld(ecs.Config{})
	actual, predicted := ecs.NewMap[launcher](replica), ecs.NewMap[launcher](world)
	gun := testkit.Must(replica.Spawn(nil, launcher{}))
	f := newFollower(replica, world)
	f.bind()
	f.look(func(ecs.Entity) bool { return false })
	testkit.NoError(t, f.restore())

	guessed, spent, shot := testkit.Must(world.Spawn(nil)), testkit.Must(world.Spawn(nil)), testkit.Must(replica.Spawn(nil))
	ids := newIdentities()
	ids.local[guessed], ids.local[spent] = firstSpawnID+1, firstSpawnID+2
	ids.join(shot, firstSpawnID+1)
	*predicted.Get(gun) = launcher{guessed, []ecs.Entity{spent, guessed}}
	s := make(history, 1).begin(1)
	s.add(keptObject{id: gun, entity: gun, owned: true}, f)

	for _, c := range []struct {
		server launcher
		wrong  string
	}{
		{launcher{shot, []ecs.Entity{ecs.None, shot}}, ""},
		{launcher{gun, []ecs.Entity{ecs.None, shot}}, "launcher.last"},
		{launcher{shot, []ecs.Entity{shot, ecs.None}}, "launcher.shots"},
	} {
		*actual.Get(gun) = c.server
		v := s.judge(f, &ids, func(*link) uint64 { return ^uint64(0) })
		if field, _, _ := strings.Cut(v.mistake, " "); !v.differs || !strings.EqualFold(field, c.wrong) {
			t.Errorf("with %v on the server, the verdict is %+v", c.server, v)
		}
	}
}
