//go:build unix

package clustertest

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/tickwire/tickwire/internal/testkit"
)

// The fixture holds the streams that the first release left in NATS. The room "cellar" had
// stopped in good order, and the node was killed while it ran "main" and "attic".
func TestBucketsOfVersion1OpenWhole(t *testing.T) {
	t.Parallel()
	var streams []struct {
		Config   jetstream.StreamConfig
		Messages []struct {
			Subject string
			Data    []byte
		}
	}
	fixture, err := os.ReadFile("testdata/version1/buckets.json")
	testkit.NoError(t, err)
	testkit.NoError(t, json.Unmarshal(fixture, &streams))
	f := newFleet(t, singleNATS(t), longLease(), 0)
	for _, stream := range streams {
		stream.Config.Replicas = 1
		_, err := f.js.CreateStream(t.Context(), stream.Config)
		testkit.NoError(t, err)
		for _, message := range stream.Messages {
			_, err := f.js.Publish(t.Context(), message.Subject, message.Data)
			testkit.NoError(t, err)
		}
	}

	for _, savedBy := range []string{"the release", "this build"} {
		n := f.launch("testdata/version1/game", "--cluster", "tickwire").awaitURL()
		if want := "wfle4fz77v3f5xv2z5bocdgcvy"; n.url.Pin != want {
			t.Errorf("the pin is %s, want %s", n.url.Pin, want)
		}
		for room, want := range map[string]int{"cellar": 3, "main": 5, "attic": 7} {
			p := n.join(room)
			if got := p.now().count; got != want {
				t.Errorf("%s, saved by %s, has the count %d, want %d", room, savedBy, got, want)
			}
			p.leave()
		}
		n.stop()
	}
}
