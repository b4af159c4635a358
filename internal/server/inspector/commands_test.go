package inspector_test

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/encoding/dump"
	"github.com/tickwire/tickwire/internal/server/inspector/probe"
	"github.com/tickwire/tickwire/internal/storage/recording"
	"github.com/tickwire/tickwire/internal/testkit"
)

func TestCommandsHaveOutcomes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := serve(t, vault(t), tickwire.ServerConfig{})
		ann := s.join("Ann")
		chest, asAnn := s.find("search=chest")[0].ID, fmt.Sprint(`, "player": `, ann.Player())
		for _, c := range []struct{ name, params, sender, before, after, reason string }{
			{"pay", `{"gold": 2}`, asAnn, "waiting", "done", ""},
			{"pay", `{"gold": 0}`, asAnn, "waiting", "refused", "at least 1"},
			{"pay", `{"gold": 2}`, `, "player": 999`, "waiting", "refused", "not in the room"},
			{"force", `{"lock": "x"}`, asAnn, "waiting", "refused", "only the server"},
			{"relabel", fmt.Sprintf(`{"chest": %d, "label": "Elm"}`, chest), "", "waiting", "done", ""},
			{"relabel", `{"chest": 999, "label": "Ash"}`, "", "waiting", "refused", "gone"},
			{"relabel", `null`, "", "refused", "refused", `"chest" is missing`},
			{"relable", `{}`, "", "refused", "refused", `"relabel"`},
			{"force", `{"lock": "rust"}`, "", "waiting", "failed", "jammed by rust"},
		} {
			s.post("/pause", "")
			s.post("/commands", fmt.Sprintf(`{"name": %q, "params": %s%s}`, c.name, c.params, c.sender))
			before := get[[]probe.SentCommand](s, "/commands")[0]
			s.post("/step", "")
			after := get[[]probe.SentCommand](s, "/commands")[0]
			if string(before.Outcome) != c.before || string(after.Outcome) != c.after || !strings.Contains(after.Reason, c.reason) {
				t.Errorf("%+v: got %s, and then %s: %s", c, before.Outcome, after.Outcome, after.Reason)
			}
		}
		if got := s.find("search=elm+gold%3D7"); len(got) != 1 {
			t.Errorf("the chest is %v; faults: %+v", s.find("search=chest"), get[[]probe.Fault](s, "/errors"))
		}

		// The player's own client hears none of that.
		s.post("/resume", "")
		outcome := errors.New("no outcome")
		if err := ann.Send("pay", map[string]any{"gold": 1}, func(err error) { outcome = err }); err != nil {
			t.Fatal(err)
		}
		if s.play(time.Second, ann); outcome != nil {
			t.Error(outcome)
		}
	})
}

func TestFaultsAreCountedByLine(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := serve(t, vault(t), tickwire.ServerConfig{})
		for i := range 20 { // more than the log takes
			s.post("/commands", fmt.Sprintf(`{"name": "force", "params": {"lock": "lock %d"}}`, i))
			s.post("/step", "")
		}
		faults := get[[]probe.Fault](s, "/errors")
		if len(faults) != 1 || !strings.Contains(faults[0].Traceback, "game.lua:40") {
			t.Fatalf("got %+v", faults)
		}
		want := probe.Fault{
			Rule: `command "force"`, File: "game.lua", Line: 35, Message: "jammed by lock 19", Traceback: faults[0].Traceback,
			Count: 20, FirstTick: 1, LastTick: 20,
		}
		if faults[0] != want {
			t.Errorf("got %+v, want %+v", faults[0], want)
		}
	})
}

func TestRecordingHasTheOperatorsCommands(t *testing.T) {
	dir := t.TempDir()
	synctest.Test(t, func(t *testing.T) {
		s := serve(t, vault(t), tickwire.ServerConfig{Record: dir})
		ann := s.join("Ann")
		s.post("/commands", fmt.Sprintf(`{"name": "pay", "params": {"gold": 30}, "player": %d}`, ann.Player()))
		s.play(time.Second, ann)
		s.post("/pause", "")
		s.post("/commands", fmt.Sprintf(`{"name": "relabel", "params": {"chest": %d, "label": "Elm"}}`, s.find("search=chest")[0].ID))
		s.play(time.Second, ann)
		s.post("/step", "")
		testkit.NoError(t, s.Stop())
	})
	file, err := os.Open(filepath.Join(dir, "main.replay"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	replay, err := recording.Open(file)
	if err != nil {
		t.Fatal(err)
	}
	room, err := vault(t).NewRoom(tickwire.RoomConfig{Name: "main", Seed: replay.Header.Seed})
	if err != nil {
		t.Fatal(err)
	}
	defer room.Release()
	for err = replay.Begin(room); err == nil; {
		err = replay.Step()
	}
	var world strings.Builder
	if dump.Write(&world, room.World(), 0, nil) != nil || !errors.Is(err, io.EOF) || !strings.Contains(world.String(), `"label": "Elm"`) || !strings.Contains(world.String(), `"gold": 35`) {
		t.Errorf("the replay ended with %v, and this world:\n%s", err, &world)
	}
}
