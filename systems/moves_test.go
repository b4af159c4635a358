package systems_test

import (
	"errors"
	"testing"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/wire/roomname"
	"github.com/tickwire/tickwire/systems"
	"github.com/tickwire/tickwire/systems/outbox"
)

func TestAMoveEntersTheOutboxOnlyAfterItsRelease(t *testing.T) {
	g := startedTown(t, systems.Config{})
	ann := g.Admit(g.claimed("ann", "h1", 40))
	testkit.NoError(t, errors.Join(g.Move(ann, "*cave", ecs.Fields{"door": 2}), g.Move(ann, "main", nil)))
	testkit.Equal(t, g.Outbox().Len(), 0)

	g = g.restarted(t)
	g.Step(1)
	left := g.departures[0]
	alike(t, []any{left.Move.To, g.Outbox().Has(left.MoveKey), g.Outbox().Urgent()}, []any{"*cave", true, true})
	g.Outbox().Batch()
	testkit.Equal(t, g.Outbox().Urgent() || g.Outbox().HasNew(), false)
	g.delivers("release ann h1 41", "move ann *cave map[door:2] false")
	testkit.Equal(t, g.Outbox().Has(left.MoveKey), false)
}

func TestAPlayerWhoLeavesInAnotherWayIsNotMoved(t *testing.T) {
	g := startedTown(t, systems.Config{})
	ann, bob := g.Admit(g.claimed("ann", "h1", 1)), g.Admit(g.claimed("bob", "h2", 1))
	testkit.NoError(t, errors.Join(g.Move(ann, "den", nil), g.Move(bob, "den", nil), g.Kick(ann, "out")))
	g.Outbox().Evict("bob", "h2", "elsewhere")
	g.Step(1)
	g.delivers("release bob h2 2", "release ann h1 2")
}

func TestOnJoinLearnsWhereAPlayerComesFromAndMaySendItOn(t *testing.T) {
	g := newTown(t, systems.Config{Created: true})
	g.OnJoin(func(player ecs.Entity, _ any) error {
		return g.Move(player, g.Moved(player).From, g.Moved(player).Data)
	})
	g.start()
	ann := systems.Applicant{Account: "ann", Moved: &outbox.Moved{From: "den", Data: "key"}}
	g.refuses(ann, systems.ErrRoomNotOpen)
	ann.Invited = true
	testkit.Equal(t, g.Moved(g.Admit(ann)), nil)
	g.Step(1)
	g.delivers("move ann den key false")
}

func TestCreateRoomInvitesItsPlayersToANameThatNeverRepeats(t *testing.T) {
	g := startedTown(t, systems.Config{})
	ann, bob := g.Admit(systems.Applicant{Account: "ann"}), g.Admit(systems.Applicant{Account: "bob"})
	testkit.NoError(t, g.Kick(bob, "out"))
	first := testkit.Must(g.CreateRoom("cave", ecs.Fields{"level": 2}, ann, bob, ann))
	g.Step(1)
	g.restarted(t).delivers("outbox.Create{"+first+" cave map[level:2] 1}", "move ann "+first+" <nil> true")

	names := map[string]bool{first: true}
	for _, room := range []*town{g.restarted(t), g, g} {
		name := testkit.Must(room.CreateRoom("cave", nil))
		if names[name] || !roomname.Valid(name) || !roomname.IsCreated(name) {
			t.Errorf("the name %q after %v", name, names)
		}
		names[name] = true
	}
}

func TestARoomKeepsItsKindAndOptions(t *testing.T) {
	g := startedTown(t, systems.Config{Kind: "cave", Options: ecs.Fields{"levels": []int{2}}, Created: true})
	g.Options()["levels"].([]any)[0] = 9
	want := systems.Origin{Kind: "cave", Options: ecs.Fields{"levels": []any{2.0}}, Created: true}
	testkit.DeepEqual(t, testkit.Must(systems.OriginOf(g.AppendState(nil))), want)
	g = g.restarted(t)
	testkit.DeepEqual(t, systems.Origin{Kind: g.Kind(), Options: g.Options(), Created: g.Config().Created}, want)

	later := newTown(t, systems.Config{Options: ecs.Fields{"levels": 1, "boss": true}})
	testkit.NoError(t, systems.Restore(later.Room.Room, g.AppendState(nil), false))
	alike(t, later.Options(), ecs.Fields{"levels": []int{2}, "boss": true})

	odd := newTown(t, systems.Config{Options: ecs.Fields{"when": struct{}{}}})
	testkit.ErrorContains(t, odd.Start(), "the room's options", "struct")
}
