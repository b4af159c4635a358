//go:build unix

package cli

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/internal/testkit"
)

func TestBadLinksAreWrongUsage(t *testing.T) {
	for _, command := range []string{"serve", "client tickwire://127.0.0.1:1", "bots tickwire://127.0.0.1:1"} {
		for _, flag := range []string{"--lag=-1ms", "--lag=150", "--lag=1h", "--jitter=-1ms", "--loss=101", "--loss=NaN", "--loss=-1", "--loss=some"} {
			name, _, _ := strings.Cut(flag, "=")
			if status, _, stderr := runLine(t.Context(), nil, command+" "+flag); status != 2 || !strings.Contains(stderr, name+" must be") {
				t.Errorf("%s %s: status %d\n%s", command, flag, status, stderr)
			}
		}
	}
}

func TestTraceShowsCommandsAtTheirTimesAndTheLagOfBothEnds(t *testing.T) {
	game := testkit.WriteFiles(t, t.TempDir(), testkit.Files{"game.lua": `
Players:OnJoin(function(player) World:Spawn({ NetComponent = {}, Position = {}, Owner = { player = player } }) end)
World:OnStart(function() World:Spawn({ NetComponent = {}, Position = {} }) end)
Commands:Define("step", { from = "player", run = function(_, player)
  for _, position in player:Owned("Position") do position.x = position.x + 1 end
end })`})
	_, url := startServer(t, game, "--lag", "60ms")
	path := filepath.Join(t.TempDir(), "trace.jsonl")
	start(t, "client", url, "--lag", "40ms", "--send-every", "200ms", "--send", "step", "--send", "step", "--ticks", "40", "--trace", path).finish(0, "joined")

	var sentAt, seenAt []int
	for text := range bytes.Lines(testkit.Must(os.ReadFile(path))) {
		var line struct {
			MS   int
			Sent string
			Own  []struct {
				Components struct{ Position *struct{ X float64 } }
			}
		}
		testkit.NoError(t, json.Unmarshal(text, &line))
		if line.Sent == "step" {
			sentAt = append(sentAt, line.MS)
		}
		for _, object := range line.Own {
			for position := object.Components.Position; position != nil && position.X > float64(len(seenAt)); {
				seenAt = append(seenAt, line.MS)
			}
		}
	}
	if len(sentAt) != 2 || len(seenAt) != 2 || sentAt[0] < 200 || sentAt[1]-sentAt[0] < 200 || seenAt[0]-sentAt[0] < 100 {
		t.Errorf("sent at %v, and seen at %v", sentAt, seenAt)
	}
}
