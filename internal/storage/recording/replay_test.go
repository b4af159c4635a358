package recording_test

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/internal/buildinfo"
	"github.com/tickwire/tickwire/internal/storage/recording"
	"github.com/tickwire/tickwire/internal/testkit"
)

func TestReplayEndsInTheRecordedWorld(t *testing.T) {
	game := tally(t)
	file, world := record(t, game, t.TempDir())
	got := replay(t, game, file)
	if !errors.Is(got.err, io.EOF) || got.tick != tallyTicks || got.world != world {
		t.Fatalf("got %+v\nwant %s", got, world)
	}
	if h := got.header; h.GameName != "tally" || h.GameHash != game.Hash() || h.Build != buildinfo.This() || h.State != nil {
		t.Errorf("got %+v", h)
	}
}

func TestReplayGoesOnPastARulesFault(t *testing.T) {
	game := tally(t, `entity:Add("Bonus")`, `error("oops")`)
	file, world := record(t, game, t.TempDir())
	if got := replay(t, game, file); !errors.Is(got.err, io.EOF) || got.world != world {
		t.Errorf("got %+v", got)
	}
}

func TestChangedRuleIsNamedByTickAndComponent(t *testing.T) {
	file, _ := record(t, tally(t), t.TempDir())
	for want, changes := range map[string][]string{
		`0, where it starts: component "Note" differs`:       {"Room.Name", `"other"`},
		`2: component "Note" differs`:                        {"options.motto", `"other"`},
		`9: component "Tally" differs`:                       {"+ params.amount", "+ math.min(params.amount, 8)"},
		`12: component "Bonus" is only in the recording`:     {`entity:Add("Bonus")`, "", `World:Component("Bonus")`, ""},
		`5: component "Team" is only in the replay`:          {"== 12", "== 5", `Add("Bonus")`, `Add("Team")`},
		`7: the number of entities is 4, and was 3`:          {"== 12", "== 7", `entity:Add("Bonus")`, "World:Spawn({})"},
		`12: component "Bonus" is only in the recording; co`: {`"Bonus"`, `"Prize"`},
	} {
		err := replay(t, tally(t, changes...), file).err
		if _, ok := errors.AsType[*recording.Difference](err); !ok || !strings.Contains(err.Error(), "at tick "+want) {
			t.Errorf("%q: got %v, want tick %s", changes, err, want)
		}
	}
}

func TestDeclaringAnUnusedComponentChangesNothing(t *testing.T) {
	file, _ := record(t, tally(t), t.TempDir())
	game := tally(t, `World:Component("Tally"`, `World:Component("Unused") World:Component("Tally"`)
	if got := replay(t, game, file); !errors.Is(got.err, io.EOF) {
		t.Error(got.err)
	}
}

func TestFileCutAtAnyBytePlaysEveryWholeChunk(t *testing.T) {
	game := tally(t)
	file, _ := record(t, game, t.TempDir())
	_, ends := recording.Unseal(file)
	ticksEnd := ends[1 : len(ends)-1]
	var tick uint64
	for size := range len(file) {
		got := replay(t, game, file[:size])
		if !errors.Is(got.err, recording.ErrCut) || got.tick < tick || (got.tick > tick) != slices.Contains(ticksEnd, size) {
			t.Fatalf("%d bytes: tick %d after %d, %v", size, got.tick, tick, got.err)
		}
		tick = got.tick
	}
	if tick != tallyTicks || len(ticksEnd) < 6 {
		t.Errorf("came to tick %d in %d chunks", tick, len(ticksEnd))
	}
}

func TestDamageAtAnyByteIsAnError(t *testing.T) {
	game := tally(t)
	file, _ := record(t, game, t.TempDir())
	for at := range file {
		want, flipped := "is damaged: the chunk at byte", byte(1)<<(at%8)
		if at < len("TWREPLAY") {
			want = "not a recording"
		} else if at == len("TWREPLAY") {
			want, flipped = "has format version", 0x80
		}
		damaged := bytes.Clone(file)
		damaged[at] ^= flipped
		if err := replay(t, game, damaged).err; !strings.Contains(err.Error(), want) {
			t.Fatalf("byte %d: got %v, want %s", at, err, want)
		}
	}
	chunks, ends := recording.Unseal(file)
	for name, damaged := range map[string][]byte{
		"a chunk is missing":  slices.Concat(file[:ends[1]], file[ends[2]:]),
		"bytes after the end": slices.Concat(file, []byte{0}),
		"half a header":       recording.Seal(chunks[0][:20]),
		"half a tick":         recording.Seal(chunks[0], chunks[1][:3]),
		"bad inputs":          recording.Seal(chunks[0], []byte{1, 0xff, 1, 0}),
	} {
		if err := replay(t, game, damaged).err; !errors.Is(err, recording.ErrDamaged) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestOlderRecordingsAreKeptAndAllArePrivate(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new")
	var want, got []string
	for _, note := range []string{`"a"`, `"b"`, `"c"`, `"d"`} {
		file, _ := record(t, tally(t, "Room.Name", note), dir)
		want = append(want, string(file))
	}
	entries, err := os.ReadDir(dir)
	testkit.NoError(t, err)
	for _, entry := range entries {
		got = append(got, string(readFile(t, filepath.Join(dir, entry.Name()))))
		info, err := entry.Info()
		testkit.NoError(t, err)
		if runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
			t.Errorf("%s has the mode %v", entry.Name(), info.Mode())
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("the folder has %v, which are not the four recordings from the oldest on", entries)
	}
}

// The input is tried sealed too, since few changes to a file leave its checksums right.
func FuzzReplay(f *testing.F) {
	game := vault(f)
	for _, name := range []string{"fresh.replay", "restored.replay"} {
		file := readFile(f, filepath.Join(fixtures(latestVersion), name))
		chunks, _ := recording.Unseal(file)
		f.Add(chunks[0], slices.Concat(chunks[1:]...))
		f.Add(file, []byte{})
	}
	f.Fuzz(func(t *testing.T, start, ticks []byte) {
		replay(t, game, start)
		if err := replay(t, game, recording.Seal(start, ticks, nil)).err; errors.Is(err, recording.ErrCut) {
			t.Errorf("a whole file: %v", err)
		}
	})
}
