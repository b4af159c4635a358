package recording_test

// Each testdata/versionN has what a server wrote in two runs of testdata/vault:
//
//	fresh.replay      the first run, in which ann takes a sword
//	main.save         what that run left, with ann still connected
//	restored.replay   the second run, in which she takes a shield
//
// They are never written again. After a change of format, raise latestVersion and run
// the tests with -update.

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/internal/encoding/dump"
	"github.com/tickwire/tickwire/internal/encoding/pack"
	"github.com/tickwire/tickwire/internal/storage/saves"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/netsync/transport"
	"github.com/tickwire/tickwire/signin"
)

const (
	latestVersion = 4
	// rolls are those of the seed, whether or not the room has stopped between them.
	rolls    = `"rolls": [865, 175, 458]`
	savePath = "room-main/newest.save"
)

var update = flag.Bool("update", false, "write the fixtures of the latest version, if they are missing")

var (
	afterFirstRun  = []string{`"open": false, "gold": -7`, `"items": ["ring", "sword"]`}
	afterSecondRun = []string{
		`"open": true, "gold": 93, "weight": 1.5, "worth": 1099511627776, "motto": "złoto", "metal": "iron"`,
		`"items": ["ring", "sword", "shield"]`,
		rolls,
	}
)

func fixtures(version int) string { return fmt.Sprint("testdata/version", version) }

func vault(t testing.TB) *tickwire.Game {
	game, err := tickwire.Load("testdata/vault")
	testkit.NoError(t, err)
	return game
}

func byToken(_ context.Context, attempt signin.Attempt) (string, error) { return attempt.Token, nil }

// runVault has ann take an item, and stay up to a tick.
func runVault(t *testing.T, data, item string, until uint64) (file []byte, live outcome) {
	config := tickwire.ServerConfig{Data: data, SignIn: byToken}
	return serve(t, vault(t), config, func(t *testing.T, dial transport.Dialer) {
		ann, err := client.Join(t.Context(), dial, mainURL, client.Config{
			Name: "ann", Token: "ann", Options: map[string]any{"heirloom": "ring"}, Logger: quiet,
		})
		testkit.NoError(t, err)
		t.Cleanup(ann.Close)
		testkit.NoError(t, ann.Send("take", map[string]any{"item": item}, nil))
		for ann.Replica().Tick() < until {
			testkit.NoError(t, ann.Next(t.Context()))
		}
		var seen strings.Builder
		testkit.NoError(t, dump.Write(&seen, ann.World(), until, nil))
		if !strings.Contains(seen.String(), `"Vault"`) || strings.Contains(seen.String(), `"Key"`) {
			t.Errorf("ann should see the vault and not its key:\n%s", &seen)
		}
	})
}

func runVaultAgain(t *testing.T, save []byte) (file []byte, live outcome) {
	data := t.TempDir()
	testkit.NoError(t, os.CopyFS(data, fstest.MapFS{savePath: {Data: save}}))
	return runVault(t, data, "shield", 65)
}

func wantParts(t *testing.T, world string, parts []string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(world, part) {
			t.Errorf("%s is missing from\n%s", part, world)
		}
	}
}

// formats returns the versions of a recording, and of a save's seal and state. Package rooms
// has the fixtures of the body.
func formats(t *testing.T, recording, save []byte) [3]uint64 {
	body, err := saves.Unseal(save)
	testkit.NoError(t, err)
	in := pack.Reader{Rest: body, Malformed: saves.ErrDamaged}
	ofBody := in.Uint()
	if ofBody > 1 {
		in.Bytes() // the game
		in.Uint()  // the seed
	}
	in.Bytes() // the sessions
	if ofBody > 2 {
		in.Bytes() // the creator
		in.Texts() // the rooms that are being created
		in.Take(2) // two flags
	}
	return [3]uint64{uint64(recording[len("TWREPLAY")]), uint64(save[len("TICKSAVE")]), in.Uint()}
}

func TestTodaysFormatsHaveFixtures(t *testing.T) {
	data, dir := t.TempDir(), fixtures(latestVersion)
	fresh, _ := runVault(t, data, "sword", 30)
	save := readFile(t, filepath.Join(data, savePath))
	if _, err := os.Stat(dir); *update && errors.Is(err, os.ErrNotExist) {
		restored, _ := runVaultAgain(t, save)
		testkit.NoError(t, os.CopyFS(dir, fstest.MapFS{"fresh.replay": {Data: fresh}, "main.save": {Data: save}, "restored.replay": {Data: restored}}))
	}
	kept := formats(t, readFile(t, dir+"/fresh.replay"), readFile(t, dir+"/main.save"))
	if today := formats(t, fresh, save); today != kept {
		t.Errorf("the formats are %v, and %s has %v: raise latestVersion, and run with -update", today, dir, kept)
	}
}

func TestSavesOfEveryVersionCarryOn(t *testing.T) {
	_, unbroken := runVault(t, t.TempDir(), "sword", 65)
	wantParts(t, unbroken.world, []string{rolls})
	for version := 1; version <= latestVersion; version++ {
		_, live := runVaultAgain(t, readFile(t, fixtures(version)+"/main.save"))
		wantParts(t, live.world, afterSecondRun)
	}
}

func TestRecordingsOfEveryVersionReplay(t *testing.T) {
	for version := 1; version <= latestVersion; version++ {
		for name, want := range map[string][]string{"fresh.replay": afterFirstRun, "restored.replay": afterSecondRun} {
			got := replay(t, vault(t), readFile(t, filepath.Join(fixtures(version), name)))
			if !errors.Is(got.err, io.EOF) {
				t.Errorf("%s of version %d: %v", name, version, got.err)
			}
			wantParts(t, got.world, want)
		}
	}
}
