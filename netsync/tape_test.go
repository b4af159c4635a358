package netsync_test

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/bots/stepclient"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testroom"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/netsync/replica"
)

// A vector is a series of frames and the worlds that they give, as docs/protocol.md describes it.
type vector struct {
	About string       `json:"about"`
	Steps []vectorStep `json:"steps"`
}

type vectorStep struct {
	Frame       string          `json:"frame"`
	Refused     string          `json:"refused,omitempty"`
	Unchanged   bool            `json:"unchanged,omitempty"`
	Reconnected bool            `json:"reconnected,omitempty"`
	World       json.RawMessage `json:"world,omitempty"`
}

// encode returns the vector's JSON, with a line for each step.
func (v vector) encode(t testing.TB) []byte {
	text, err := json.Marshal(v)
	testkit.NoError(t, err)
	return append(bytes.ReplaceAll(text, []byte(`{"frame":`), []byte("\n"+`{"frame":`)), '\n')
}

// A taper is a client that records its frames as a vector, over any number of connections. When it records the
// server's latest tick, it checks that its world is the server's view.
type taper struct {
	*stepclient.Peer
	vector
	g        *game
	features uint64
	every    uint64 // the ticks from one recorded world to the next
}

func (g *game) tape(features uint64) *taper {
	return &taper{g: g, every: 1, features: features, Peer: stepclient.Join(g.Replicator, testroom.RequestOf(g.T, wire.Hello{Features: features}))}
}

// read takes the frames that are waiting.
func (c *taper) read() {
	for _, frame := range c.Frames() {
		testkit.NoError(c.g.T, c.Take(frame))
		if kind := wire.TypeOf(frame); kind != wire.TypeKeyframe && kind != wire.TypeBatch {
			continue
		}
		step := vectorStep{Frame: hex.EncodeToString(frame), Unchanged: !c.Current, Reconnected: c.Bytes == len(frame) && len(c.Steps) > 0}
		if c.Current && c.Tick()%c.every == 0 {
			step.World = worldOf(c.g.T, c.Replica)
		}
		c.Steps = append(c.Steps, step)
	}
	if c.g.IsCurrent(c.Peer) && c.Tick()%c.every == 0 {
		testkit.NoError(c.g.T, stepclient.Compare(c.g.Room.Room, c.Player(), c.Replica))
	}
}

// reconnect loses the frames that are waiting, and comes back as the same player.
func (c *taper) reconnect() {
	hello := wire.Hello{Features: c.features, Resume: c.Welcome.Resume, Epoch: c.Welcome.Epoch}
	c.Peer = stepclient.Join(c.g.Replicator, testroom.RequestOf(c.g.T, hello))
}

// worldOf returns what a replica shows, in the form of a vector's world.
func worldOf(t testing.TB, r *replica.Replica) json.RawMessage {
	type entity struct {
		ID         ecs.Entity                `json:"id"`
		Store      string                    `json:"store"`
		Asset      any                       `json:"asset"`
		Components map[string]map[string]any `json:"components"`
	}
	entities := []entity{}
	for table := range r.World().Query(ecs.Filter{}).Tables() {
		for row, id := range table.Entities() {
			e := entity{ID: id, Store: table.Store().Name(), Components: map[string]map[string]any{}}
			if name := r.World().AssetOf(id).Name(); name != "" {
				e.Asset = name
			}
			for _, c := range table.Components() {
				e.Components[c.Name()] = map[string]any{}
				for _, f := range c.Schema().Fields() {
					if r.Sent(id, c, f) {
						e.Components[c.Name()][f.Name] = plain(table.Record(c, row).Get(f))
					}
				}
			}
			entities = append(entities, e)
		}
	}
	slices.SortFunc(entities, func(a, b entity) int { return cmp.Compare(a.ID, b.ID) })
	text, err := json.Marshal(map[string]any{"tick": r.Tick(), "entities": entities})
	testkit.NoError(t, err)
	return text
}

var oddNumbers = map[string]string{"NaN": "NaN", "+Inf": "Infinity", "-Inf": "-Infinity", "-0": "-0"}

// plain returns a field's value as a vector has it.
func plain(value any) any {
	switch v := value.(type) {
	case float32:
		return plain(float64(v))
	case float64:
		if v == 0 && math.Signbit(v) || math.IsNaN(v) || math.IsInf(v, 0) {
			return oddNumbers[fmt.Sprint(v)]
		}
	case ecs.Entity:
		if v == ecs.None {
			return nil
		}
	}
	list := reflect.ValueOf(value)
	if list.Kind() != reflect.Slice {
		return value
	}
	items := make([]any, list.Len())
	for i := range items {
		items[i] = plain(list.Index(i).Interface())
	}
	return items
}
