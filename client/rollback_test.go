package client_test

import (
	"fmt"
	"os"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
	"github.com/tickwire/tickwire/internal/wire"
)

// A crash is a server's disk at one moment, and the tick that its room "main" had then.
type crash struct {
	data string
	tick uint64
}

// diskNow waits for the next saves, and returns what a kill would then leave.
func (s *server) diskNow() crash {
	time.Sleep(time.Second)
	synctest.Wait()
	data := s.T.TempDir()
	testkit.NoError(s.T, os.CopyFS(data, os.DirFS(s.Config.Data)))
	return crash{data, s.Rooms()[0].Tick}
}

func (s *server) crashBackTo(c crash, game *tickwire.Game) {
	s.Config.Data = c.data
	s.restart(game)
}

// A witness is a player that notes its rollbacks.
type witness struct {
	*player
	rollbacks []client.Rollback
}

func (s *server) joinAsWitness(room string) *witness {
	w := &witness{}
	w.player = s.joinRoom(room, client.Config{OnRollback: func(r client.Rollback) { w.rollbacks = append(w.rollbacks, r) }})
	return w
}

// wantRollback waits for one rollback to the last save before a crash, which has undone these additions.
func (w *witness) wantRollback(c crash, undone ...float64) {
	w.t.Helper()
	w.until(func() bool { return len(w.rollbacks) > 0 })
	w.ticks(1)
	var want []client.Command
	for _, n := range undone {
		want = append(want, client.Command{Name: "add", Params: map[string]any{"n": n}})
	}
	const ticksBetweenSaves = 16
	got := w.rollbacks[0]
	if len(w.rollbacks) > 1 || c.tick-got.Tick > ticksBetweenSaves || got.Incomplete || fmt.Sprint(got.Undone) != fmt.Sprint(want) {
		w.t.Errorf("got %+v, want a tick just before %d and %v", w.rollbacks, c.tick, want)
	}
	w.rollbacks = nil
}

func TestAClientHearsWhichCommandsACrashHasUndone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		game := testgame.Lua(t, roomsGame)
		s := serve(t, game, withData(t.TempDir()))
		old := s.joinAsWitness("main")
		old.add(1)
		disk := s.diskNow()
		old.add(2)
		old.send("add", map[string]any{"n": -1}) // a refused command has nothing to undo
		old.add(4)
		newcomer := s.joinAsWitness("main")
		newcomer.add(8)
		s.crashBackTo(disk, game)
		old.wantRollback(disk, 2, 4)
		newcomer.wantRollback(disk, 8)
		old.wantCount(1)
		if !slices.Contains(old.statuses, client.Resumed) || !slices.Contains(newcomer.statuses, client.Rejoined) || old.log.Count("undoneCommands=2") != 1 {
			t.Errorf("the players went through %v and %v, or nothing is logged", old.statuses, newcomer.statuses)
		}

		old.cut()
		old.comesBack()
		s.restart(game)
		if old.comesBack(); len(old.rollbacks) > 0 {
			t.Errorf("a lost connection and a clean stop have given %+v", old.rollbacks)
		}
	})
}

func TestASecondCrashBeforeAnySaveUndoesTheNewSessionToo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		game := testgame.Lua(t, roomsGame)
		s := serve(t, game, withData(t.TempDir()))
		w := s.joinAsWitness("main")
		w.add(1)
		first, second := s.diskNow(), crash{data: t.TempDir()}
		testkit.NoError(t, os.CopyFS(second.data, os.DirFS(first.data)))
		s.crashBackTo(first, game)
		w.wantRollback(first)
		w.add(2) // it has the number of the command that the save holds
		s.crashBackTo(second, game)
		w.wantRollback(first, 2)
		w.wantCount(1)
	})
}

func TestAClientThatMissesSeveralRestoresHearsOfTheFirst(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		game := testgame.Lua(t, roomsGame)
		s := serve(t, game, withData(t.TempDir()))
		w := s.joinAsWitness("main")
		w.tamper(lose, nil) // so it hears of this command in a tick after the save's
		w.send("add", map[string]any{"n": 1})
		disk := s.diskNow()
		w.tamper(nil, nil)
		w.cut()
		w.add(2)

		w.tamper(lose, nil) // the server takes it back each time, and it does not hear so
		s.crashBackTo(disk, game)
		time.Sleep(2 * time.Second)
		s.crashBackTo(s.diskNow(), game)
		s.restart(game)
		w.tamper(nil, nil)
		w.wantRollback(disk, 2)
		w.wantCount(1)
	})
}

func TestARoomThatWasNeverSavedGoesBackToItsStart(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		game := testgame.Lua(t, roomsGame)
		s := serve(t, game, withData(t.TempDir()))
		disk, w := s.diskNow(), s.joinAsWitness("attic")
		w.add(5)
		s.crashBackTo(disk, game)
		w.wantRollback(crash{}, 5)
	})
}

func TestARollbackSaysWhenItsListIsIncomplete(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		game := testgame.Lua(t, roomsGame)
		game.Settings.Limits = tickwire.Limits{CommandsPerSecond: 100_000, CommandBurst: 100_000, CommandBytesPerSecond: 1 << 20}
		s := serve(t, game, withData(t.TempDir()))
		w := s.joinAsWitness("main")
		disk := s.diskNow()
		for i := range 4100 {
			if w.send("add", nil); i%100 == 99 {
				w.settle()
			}
		}
		w.wantCount(4100)
		s.crashBackTo(disk, game)
		if w.comesBack(); len(w.rollbacks[0].Undone) != 4000 || !w.rollbacks[0].Incomplete {
			t.Errorf("%d commands are listed, and incomplete is %v", len(w.rollbacks[0].Undone), w.rollbacks[0].Incomplete)
		}
	})
}

func TestAClientWithoutTheFeatureResumesAfterACrash(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		game := testgame.Lua(t, roomsGame)
		s := serve(t, game, withData(t.TempDir()))
		w := s.joinAsWitness("main")
		w.tamper(nil, func(frame []byte) []byte {
			hello, err := wire.ParseHello(frame)
			if hello.Features = 0; err != nil {
				return frame
			}
			return hello.Append(nil)
		})
		disk := s.diskNow()
		w.add(2)
		s.crashBackTo(disk, game)
		w.comesBack()
		w.add(1)
		if w.wantCount(1); len(w.rollbacks) > 0 {
			t.Errorf("got %+v", w.rollbacks)
		}
	})
}

func TestABackupThatReplacesTheFolderIsARollback(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		game := testgame.Lua(t, roomsGame)
		s := serve(t, game, withData(t.TempDir()))
		w := s.joinAsWitness("main")
		w.add(1)
		testkit.NoError(t, s.Stop())
		backup := crash{t.TempDir(), w.Replica().Tick() + 1}
		testkit.NoError(t, os.CopyFS(backup.data, os.DirFS(s.Config.Data)))
		testkit.NoError(t, s.Start(game))
		w.add(2)
		s.crashBackTo(backup, game)
		w.wantRollback(backup, 2)
	})
}
