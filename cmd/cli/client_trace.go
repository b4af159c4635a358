package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/encoding/dump"
)

// A trace writes the lines of --trace. Without a file it does nothing.
type trace struct {
	file   *os.File
	joined time.Time
	err    error // the first failure to write
}

type sentLine struct {
	MS   int64  `json:"ms"`
	Sent string `json:"sent"`
}

type tickLine struct {
	MS          int64             `json:"ms"`
	Tick        uint64            `json:"tick"`
	Corrections int               `json:"corrections"`
	Own         []json.RawMessage `json:"own"`
}

func openTrace(path string) (*trace, error) {
	if path == "" {
		return &trace{}, nil
	}
	file, err := os.Create(path)
	if err != nil {
		return nil, fmt.Errorf("--trace: %w", err)
	}
	return &trace{file: file}, nil
}

// start sets the trace's clock to zero.
func (t *trace) start() { t.joined = time.Now() }

func (t *trace) sent(command string) {
	if t.file != nil {
		t.write(sentLine{time.Since(t.joined).Milliseconds(), command})
	}
}

// ticked writes the player's objects as they are shown.
func (t *trace) ticked(player *client.Client) {
	if t.file == nil {
		return
	}
	line := tickLine{time.Since(t.joined).Milliseconds(), player.Replica().Tick(), player.Stats().Corrections, []json.RawMessage{}}
	shown := player.Shown()
	world := shown.World()
	var own []ecs.Entity
	for e, owner := range ecs.NewQuery1[components.Owner](world).All() {
		if owner.Player == player.Player() {
			own = append(own, e)
		}
	}
	slices.Sort(own)
	for _, e := range own {
		line.Own = append(line.Own, dump.Entity(world, e, dump.Excerpt{Sent: shown.Sent}))
	}
	t.write(line)
}

func (t *trace) write(line any) {
	t.err = cmp.Or(t.err, json.NewEncoder(printableJSON{t.file}).Encode(line))
}

func (t *trace) close() error {
	if t.file == nil {
		return nil
	}
	if err := cmp.Or(t.err, t.file.Close()); err != nil {
		return fmt.Errorf("--trace: %w", err)
	}
	return nil
}
