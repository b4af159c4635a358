package netsync_test

import (
	"encoding/hex"
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/netsync/replica"
)

const vectorFolder = "testdata/vectors"

var recordVectors = flag.Bool("record-vectors", false, "record the test vectors anew")

func TestTheGoReplicaPassesTheVectors(t *testing.T) {
	if *recordVectors {
		writeVectors(t)
	}
	files, err := os.ReadDir(vectorFolder)
	testkit.NoError(t, err)
	for _, file := range files {
		t.Run(file.Name(), func(t *testing.T) {
			text, err := os.ReadFile(filepath.Join(vectorFolder, file.Name()))
			testkit.NoError(t, err)
			var v vector
			testkit.NoError(t, json.Unmarshal(text, &v))
			r, updater := replica.New(0)
			for i, step := range v.Steps {
				if step.Refused != "" || step.Unchanged {
					step.World = worldOf(t, r)
				}
				if _, err := updater.Apply(step.bytes(t)); (err != nil) != (step.Refused != "") {
					t.Fatalf("step %d gave the error %v, want %q", i, err, step.Refused)
				}
				if step.World != nil {
					testkit.DeepEqual(t, string(worldOf(t, r)), string(step.World))
				}
			}
		})
	}
}

func (s vectorStep) bytes(t testing.TB) []byte {
	frame, err := hex.DecodeString(s.Frame)
	testkit.NoError(t, err)
	return frame
}

func writeVectors(t testing.TB) {
	moving := tapeMovement(t)
	for name, v := range map[string]vector{
		"movement": {"An object appears, moves and despawns. One frame has a checksum.", moving},
		"partial":  {"Partial frames show nothing until a whole one follows.", withPartialFrames(t, moving)},
		"damaged":  {"Each damaged frame is refused, and so nothing changes until the next keyframe.", withDamage(t, moving)},
		"map":      {"A map of two chunks appears, a tile changes, and a chunk goes.", tapeMap(t)},
		"fields":   {"Random edits to fields of every kind, with new catalogs and keyframes.", tapeRandomGame(t, 2, 64, 8)[0].Steps},
		"sight":    {"Random edits with sight, for a client that predicts and so has exact channels.", tapeRandomGame(t, 1, 64, 8)[1].Steps},
	} {
		testkit.NoError(t, os.WriteFile(filepath.Join(vectorFolder, name+".json"), v.encode(t), 0o644))
	}
}

func (c *taper) step(ticks int) {
	for range ticks {
		c.g.Step(1)
		c.read()
	}
}

func tapeMovement(t testing.TB) []vectorStep {
	g := plainGame(t)
	client := g.tape(0)
	client.step(1)
	e := g.Spawn(net{}, position{X: 1}, components.Velocity{X: 1.5}, health{Current: 7})
	client.step(33)
	g.world.Despawn(e)
	client.step(1)
	return client.Steps
}

func tapeMap(t testing.TB) []vectorStep {
	g := plainGame(t)
	client := g.tape(0)
	chunk := func(x, tile int32) components.TileChunk {
		tiles := make([]int32, components.ChunkTiles)
		tiles[1] = tile
		return components.TileChunk{X: x, Solid: []int32{2}, Layers: []int32{1}, Tiles: tiles}
	}
	g.SpawnIn("tilemap", net{}, components.TileMap{Width: 40, Height: 10})
	g.SpawnIn("tilemap", net{}, components.TileLayer{Number: 1, Name: "ground", Opacity: 1})
	left, right := g.SpawnIn("tilemap", net{}, chunk(0, 5)), g.SpawnIn("tilemap", net{}, chunk(1, 6))
	client.step(1)
	testkit.NoError(t, g.world.Add(right, chunk(1, 7)))
	client.step(1)
	g.world.Despawn(left)
	client.step(1)
	return client.Steps
}

// These are bits of a batch's second byte.
const checksumFlag, partialFlag = 8, 16

func withPartialFrames(t testing.TB, steps []vectorStep) []vectorStep {
	steps = slices.Clone(steps[:4])
	for i := 1; i < 3; i++ {
		frame := steps[i].bytes(t)
		frame[1] |= partialFlag
		steps[i] = vectorStep{Frame: hex.EncodeToString(frame), Unchanged: true}
	}
	return steps
}

// withDamage starts from the keyframe again for each kind of damage.
func withDamage(t testing.TB, steps []vectorStep) (damaged []vectorStep) {
	refuse := func(at int, fault string, frame []byte) {
		for _, step := range steps[:at-1] {
			damaged = append(damaged, vectorStep{Frame: step.Frame})
		}
		damaged = append(damaged, steps[at-1], vectorStep{Frame: hex.EncodeToString(frame), Refused: fault}, vectorStep{Frame: steps[at+1].Frame, Unchanged: true})
	}
	const feed = 99
	spawn, move := steps[1].bytes(t), steps[2].bytes(t)
	var parsed wire.Batch
	testkit.NoError(t, parsed.Parse(spawn))
	body := parsed.Sections[0].Body
	with := func(kind wire.SectionKind, body []byte) []byte {
		return wire.AppendSection(slices.Clone(move), feed, kind, new(wire.Packer).AppendBlock(nil, body, false))
	}
	refuse(1, "the frame is cut short", spawn[:len(spawn)-1])
	refuse(2, "a section updates a feed that is not open", with(wire.SectionUpdate, []byte{0, 0}))
	refuse(2, "an entity is in two feeds", with(wire.SectionOpen, body))
	refuse(2, "a body has a byte too many", with(wire.SectionOpen, []byte{0, 0, 0}))
	refuse(2, "a body's text area is not used up", with(wire.SectionOpen, []byte{1, 'a', 0}))
	refuse(2, "2^31 entities enter", with(wire.SectionOpen, []byte{0, 0b1_00000_10, 0b0001_0000, 0, 0, 0, 0}))
	refuse(2, "one byte of lz4 claims to be 256 MiB", wire.AppendSection(slices.Clone(move), feed, wire.SectionOpen, []byte{3, 0x80, 0x80, 0x80, 0x80, 1, 0}))
	at := slices.IndexFunc(steps[2:], func(step vectorStep) bool { return step.bytes(t)[1] == checksumFlag }) + 2
	wrong := steps[at].bytes(t)
	wrong[2]++
	refuse(at, "the checksum differs", wrong)
	return append(damaged, steps[:2]...)
}
