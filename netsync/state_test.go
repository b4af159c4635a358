package netsync_test

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"slices"
	"testing"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/bots/stepclient"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testroom"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/netsync"
	"github.com/tickwire/tickwire/netsync/replica"
	"github.com/tickwire/tickwire/systems"
)

type save struct{ room, sessions []byte }

func (g *game) save() save { return save{g.AppendState(nil), g.Replicator.AppendState(nil)} }

// restoreRoom leaves the sessions to the caller.
func (s save) restoreRoom(t testing.TB) *game {
	g := declareGame(t, systems.Config{}, netsync.Config{})
	testkit.NoError(t, systems.Restore(g.Room.Room, s.room, false))
	return g
}

func (s save) restore(t testing.TB, final bool) *game {
	g := s.restoreRoom(t)
	testkit.NoError(t, g.Replicator.Restore(s.sessions, final))
	return g
}

// unanswered is a save in which commands 2 and 3 have run, and a message was sent, and the client has heard of none.
func unanswered(t testing.TB) (save, *stepclient.Peer) {
	g := plainGame(t)
	p := g.join()
	g.say(p, 1, -1, "")
	testkit.NoError(t, g.Replicator.OpenMail().Send(p.Player(), "heard", nil))
	g.Step(2)
	g.Stall(p)
	g.say(p, 2, 2, "")
	g.say(p, 3, -3, "")
	testkit.NoError(t, g.Replicator.OpenMail().Send(p.Player(), "unheard", nil))
	g.Step(1)
	return g.save(), p
}

func TestACommandRunsExactlyOnceOverAFinalState(t *testing.T) {
	saved, p := unanswered(t)
	g := saved.restore(t, true)
	again := g.resume(p)
	w := again.Welcome
	testkit.DeepEqual(t, []any{w.Player, w.Resumed, w.Received, w.Epoch, w.Run == p.Welcome.Run}, []any{p.Player(), true, uint64(3), p.Welcome.Epoch, false})
	for sequence, n := range []float64{2, -3, 4} {
		g.say(again, uint64(sequence+2), n, "")
	}
	g.Step(1)
	testkit.DeepEqual(t, []any{g.said, refused(again), again.Answered}, []any{[]int32{4}, []uint64{3}, uint64(4)})
	testkit.DeepEqual(t, again.Messages, []wire.Message{{Sequence: 2, Topic: "unheard"}})
}

func TestAnyOtherStateBeginsANewEpoch(t *testing.T) {
	saved, p := unanswered(t)
	crashed := saved.restore(t, false)
	// A clean stop before the client is back does not make its numbers good again.
	for _, g := range []*game{crashed, crashed.save().restore(t, true)} {
		again := g.resume(p)
		w := again.Welcome
		testkit.DeepEqual(t, []any{w.Player, w.Resumed, w.Received, w.Epoch == p.Welcome.Epoch}, []any{p.Player(), false, uint64(0), false})
		g.say(again, 1, 5, "")
		g.Step(1)
		testkit.DeepEqual(t, []any{g.said, len(again.Refusals), len(again.Messages), again.Answered}, []any{[]int32{5}, 0, 0, uint64(1)})
	}
}

func TestAStateHoldsOnlyTheHashOfAResumeToken(t *testing.T) {
	saved, p := unanswered(t)
	token := []byte(p.Welcome.Resume)
	hash := sha256.Sum256(token)
	testkit.DeepEqual(t, []bool{bytes.Contains(slices.Concat(saved.room, saved.sessions), token), bytes.Contains(saved.sessions, hash[:])}, []bool{false, true})
	p.Welcome.Resume = string(hash[:])
	testkit.DeepEqual(t, saved.restore(t, true).resume(p).Player() == p.Player(), false)
}

func TestARestoredPlayerWhoDoesNotComeBackLeaves(t *testing.T) {
	saved, p := unanswered(t)
	g := saved.restore(t, true)
	g.Step(1)
	testkit.DeepEqual(t, []any{g.Builtins().Player.Get(p.Player()).Connected, g.Seated()}, []any{false, 1})
	g.Step(30 * 30)
	testkit.DeepEqual(t, []any{g.Seated(), g.resume(p).Welcome.Resumed}, []any{0, false})
}

func TestAGoodbyeSurvivesARestore(t *testing.T) {
	g := plainGame(t)
	p := g.join()
	g.say(p, 1, 1, "")
	testkit.NoError(t, p.Link.Deliver([]byte{byte(wire.TypeGoodbye)}))
	g.Step(1)
	testkit.DeepEqual(t, g.Seated(), 1)
	g = g.save().restore(t, true)
	g.Step(1)
	testkit.DeepEqual(t, g.Seated(), 0)
}

func TestAReplicaFollowsAnIdThatACrashHasGivenToAnotherObject(t *testing.T) {
	g := plainGame(t)
	p := g.join()
	saved := g.save()
	lost := g.SpawnIn("monsters", net{}, health{Current: 1}, position{X: 1})
	var events []string
	replica.OnAdded(p.Replica, func(ecs.Entity, *position) { events = append(events, "added") })
	replica.OnChanged(p.Replica, func(ecs.Entity, *position, *position) { events = append(events, "changed") })
	replica.OnRemoved(p.Replica, func(ecs.Entity, *health) { events = append(events, "lost health") })
	g.Step(20)

	g = saved.restore(t, false)
	testkit.DeepEqual(t, g.SpawnIn("items", net{}, Pointer{At: p.Player()}, position{X: 2}), lost)
	again := g.Connect(testroom.ResumeRequest(g.T, p))
	again.Replica, again.Updater = p.Replica, p.Updater
	g.Step(1)
	testkit.DeepEqual(t, g.IsCurrent(again), true)
	testkit.NoError(t, stepclient.Compare(g.Room.Room, p.Player(), p.Replica))
	testkit.DeepEqual(t, events, []string{"added", "changed", "lost health"})
}

func TestSessionsThatAreCutAnywhereAreRefused(t *testing.T) {
	saved, _ := unanswered(t)
	for n := range len(saved.sessions) {
		if err := saved.restoreRoom(t).Replicator.Restore(saved.sessions[:n], true); !errors.Is(err, ecs.ErrBadState) {
			t.Fatalf("%d of %d bytes: got %v", n, len(saved.sessions), err)
		}
	}
}

func FuzzReplicatorRestore(f *testing.F) {
	saved, p := unanswered(f)
	for at := range saved.sessions {
		damaged := slices.Clone(saved.sessions)
		damaged[at] ^= 1 << (at % 8)
		f.Add(damaged)
	}
	f.Fuzz(func(t *testing.T, sessions []byte) {
		g := saved.restoreRoom(t)
		if err := g.Replicator.Restore(sessions, true); err != nil {
			testkit.DeepEqual(t, errors.Is(err, ecs.ErrBadState), true)
			return
		}
		g.Replicator.Lobby.Open(testroom.ResumeRequest(g.T, p))
		testkit.DeepEqual(t, g.IsCurrent(g.join()), true)
	})
}
