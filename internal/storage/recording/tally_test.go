package recording_test

import (
	"bytes"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/encoding/dump"
	"github.com/tickwire/tickwire/internal/storage/recording"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
	"github.com/tickwire/tickwire/systems"
)

var quiet = slog.New(slog.DiscardHandler)

const tallyTicks = 20

// tally loads the tiny game, with pairs of old and new text replaced in its script.
func tally(t testing.TB, changes ...string) *tickwire.Game {
	t.Helper()
	script := strings.NewReplacer(changes...).Replace(string(readFile(t, "testdata/tally/game.lua")))
	return testgame.LoadFS(t, testkit.FS(testkit.Files{"game.lua": script}), "tally")
}

// visitor joins at tick 2, adds 3, 6 and so on at those ticks, and leaves at tick 17.
type visitor struct {
	t      *testing.T
	room   *tickwire.Room
	player ecs.Entity
}

func (v *visitor) Intake() {
	switch tick := v.room.Now().Number; {
	case tick == 2:
		var err error
		v.player, err = v.room.Join(systems.Applicant{Name: "ann", Options: map[string]any{"motto": "onward"}})
		testkit.NoError(v.t, err)
	case tick == 17:
		v.room.Leave(v.player)
	case tick%3 == 0 && tick < 17:
		v.room.Submit(v.player, systems.Request{Name: "add", Params: ecs.Fields{"amount": float64(tick)}, Sequence: tick})
	}
}

func (v *visitor) Observe() {}

// record plays tallyTicks with a visitor, three to a chunk or so. It returns the file
// and a dump of the last world.
func record(t *testing.T, game *tickwire.Game, dir string) (file []byte, world string) {
	synctest.Test(t, func(t *testing.T) {
		<-time.After(1001 * time.Millisecond)
		room, err := game.NewRoom(tickwire.RoomConfig{Name: "den", Seed: 1<<63 + 5, Clock: time.Now})
		testkit.NoError(t, err)
		defer room.Release()
		room.Attach(&visitor{t: t, room: room})
		recorder, err := recording.Create(dir, recording.Start{GameName: game.Settings.Name, GameHash: game.Hash()}, room, quiet)
		testkit.NoError(t, err)
		for range tallyTicks {
			<-time.After(83 * time.Millisecond)
			_ = room.Tick() // some tests want a fault
		}
		testkit.NoError(t, recorder.Close())
		world = dumpOf(t, room)
	})
	return readFile(t, filepath.Join(dir, "den.replay")), world
}

// outcome is how far a replay came, and what ended it.
type outcome struct {
	header recording.Header
	tick   uint64
	world  string
	err    error
}

func replay(t testing.TB, game *tickwire.Game, file []byte) outcome {
	p, err := recording.Open(bytes.NewReader(file))
	if err != nil {
		return outcome{err: err}
	}
	h := p.Header
	room, err := game.NewRoom(tickwire.RoomConfig{
		Name: h.Room, Seed: h.Seed, Clock: func() time.Time { return h.Time }, State: h.State, AllowDataLoss: h.AllowDataLoss,
		Kind: h.Kind, Options: h.Options, Created: h.Created, Nonce: h.Nonce,
	})
	if err != nil {
		return outcome{err: err}
	}
	defer room.Release()
	for err = p.Begin(room); err == nil; {
		err = p.Step()
	}
	return outcome{h, room.Now().Number, dumpOf(t, room), err}
}

func dumpOf(t testing.TB, room *tickwire.Room) string {
	var text strings.Builder
	testkit.NoError(t, dump.Write(&text, room.World(), room.Now().Number, nil))
	return text.String()
}

func readFile(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	testkit.NoError(t, err)
	return data
}
