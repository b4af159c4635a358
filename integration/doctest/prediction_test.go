package doctest_test

import (
	"math"
	"os"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
	"github.com/tickwire/tickwire/netsync/transport"
)

func TestTheGameOfThePredictionGuideIsInstantAndHits(t *testing.T) {
	files := testkit.Files{}
	for _, block := range pageAt(t, "docs/prediction.md").Blocks {
		if block.Label != "" {
			files[block.Label] += block.Code
		}
	}
	folder := t.TempDir()
	testkit.NoError(t, os.CopyFS(folder, testkit.FS(files)))
	listed, err := runCLI(t.Context(), nil, "check", folder)
	testkit.NoError(t, err)
	testkit.Contains(t, listed, "predicted.lua", "flare")

	synctest.Test(t, func(t *testing.T) {
		listener, bangs := transport.NewMemoryListener(), 0
		server := testgame.Serve(t, testgame.Load(t, files), tickwire.ServerConfig{Listener: listener})
		line := transport.NewLine(transport.Link{Lag: 200 * time.Millisecond})
		c, err := server.TryJoin(listener.DialOver(line), "main", client.Config{OnNotification: func(client.Notification) { bangs++ }})
		testkit.NoError(t, err)
		play := func(frames int) {
			for range frames {
				<-time.After(time.Second / 60)
				testkit.NoError(t, c.Poll())
				c.Shown()
			}
		}
		play(120)
		corrections, shown := c.Stats().Corrections, c.Shown().World()
		deer := ecs.NewQuery2[components.Position, components.Health](shown)
		for _, row := range deer.All() {
			yaw := math.Atan2(float64(row.A.X), float64(row.A.Y)) * 180 / math.Pi
			testkit.NoError(t, c.SetInput(components.AgentInput{Yaw: float32(yaw), Pressed: 1}))
		}
		play(4)
		testkit.Equal(t, bangs, 1)
		testkit.Equal(t, ecs.NewQuery1[components.Shape](shown).Count(), 3) // the hunter, the deer and the flare
		testkit.NoError(t, c.SetInput(components.AgentInput{MoveX: 1}))
		play(4)
		var walked float32
		for _, row := range ecs.NewQuery2[components.Position, components.Agent](shown).All() {
			walked = row.A.X
		}
		play(60)
		var health int32
		for _, row := range deer.All() {
			health = row.B.Current
		}
		if walked <= 0 || health != 80 || bangs != 1 || c.Stats().Corrections != corrections {
			t.Errorf("walked %v at once; the deer has %d health; %d bangs; %+v", walked, health, bangs, c.Stats())
		}
		c.Close()
		<-time.After(time.Minute) // This lets the line deliver what is under way.
	})
}
