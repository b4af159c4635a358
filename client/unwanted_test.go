package client_test

import (
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
)

var unwelcome = client.Config{Options: map[string]bool{"banned": true}}

// serveSavedAndRecorded keeps saves and recordings in folders of their own.
func serveSavedAndRecorded(t *testing.T, source string) *server {
	return serve(t, testgame.Lua(t, source), withData(t.TempDir()), func(c *tickwire.ServerConfig) { c.Record = t.TempDir() })
}

// wantFiles checks the saves and the recordings of the room "attic".
func (s *server) wantFiles(want ...string) {
	s.T.Helper()
	var got []string
	for _, dir := range []string{s.Config.Data, s.Config.Record} {
		paths, err := filepath.Glob(filepath.Join(dir, "*attic*"))
		testkit.NoError(s.T, err)
		for _, path := range paths {
			got = append(got, filepath.Base(path))
		}
	}
	if !slices.Equal(got, want) {
		s.T.Errorf("the files are %q, want %q", got, want)
	}
}

func (s *server) gameRefuses(room string) {
	s.T.Helper()
	_, err := s.tryRoom(room, unwelcome)
	wantFarewell(s.T, err, client.CodeRefused, "not you")
}

func TestARefusedJoinLeavesNoRoomSaveOrRecording(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := serveSavedAndRecorded(t, roomsGame)
		s.join(guest).do("door", map[string]any{"open": false})
		for _, room := range []string{"attic", "*"} {
			s.gameRefuses(room)
			s.wantRooms("main")
		}
		testkit.NoError(t, s.Stop())
		s.wantFiles()
	})
}

func TestARefusedJoinLeavesAStoppedRoomStoppedAndWhole(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := serveSavedAndRecorded(t, roomsGame)
		s.visit("attic", 7)
		s.gameRefuses("attic")
		s.wantRooms("attic", "main")
		time.Sleep(emptyFor)
		s.gameRefuses("attic")
		s.wantRooms("main")
		s.wantFiles("room-attic", "attic.replay")
		s.joinRoom("attic", guest).wantCount(7)
		s.wantLogged("afterCrash=true", 0)
	})
}

func TestARefusedJoinDoesNotHarmOneBesideIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := serve(t, testgame.Lua(t, roomsGame))
		for i, room := range []string{"a", "b", "c", "d", "e", "f"} {
			var refused sync.WaitGroup
			refused.Go(func() { s.gameRefuses(room) })
			time.Sleep(time.Duration(i) * time.Second / 90)
			p := s.joinRoom(room, guest)
			refused.Wait()
			p.add(1)
			if p.ticks(10); len(p.statuses) != 0 {
				t.Errorf("the statuses in room %s are %v", room, p.statuses)
			}
		}
	})
}

func TestARoomThatOpensLateRunsOnAndIsSavedOnlyOnceItIsUsed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := serveSavedAndRecorded(t, roomsGame+`
			World:OnStart(function() Room:SetOpen(false) Commands:Send("door", { open = true }, { delay = 2 }) end)`)
		s.refusesRoom("attic", client.CodeRefused, "no new players")
		time.Sleep(emptyFor)
		s.wantFiles()
		s.refusesRoom("attic", client.CodeRefused, "no new players")
		time.Sleep(3 * time.Second)
		s.joinRoom("attic", guest).ticks(30)
		s.wantFiles("room-attic", "attic.replay")
	})
}

func TestAKickOrADespawnInOnJoinIsARefusal(t *testing.T) {
	for removal, reason := range map[string]string{`Players:Kick(player, "not you")`: "not you", `player:Despawn()`: "removed"} {
		synctest.Test(t, func(t *testing.T) {
			s := serveSavedAndRecorded(t, `Players:OnJoin(function(player) `+removal+` end)`)
			_, err := s.tryRoom("attic", guest)
			wantFarewell(t, err, client.CodeRefused, reason)
			s.wantRooms("main")
			testkit.NoError(t, s.Stop())
			s.wantFiles()
		})
	}
}
