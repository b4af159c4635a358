package cli

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/storage/accounts"
	"github.com/tickwire/tickwire/internal/storage/saves"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/systems/outbox"
)

type Savings struct{ Gold int32 }

func (Savings) ComponentOptions() ecs.ComponentOptions { return ecs.ComponentOptions{Profile: true} }

// useData makes a default data folder in which Ann has gold and a score, and two guests have one name.
func useData(t *testing.T) (folder string, db *accounts.DB) {
	t.Chdir(t.TempDir())
	folder = filepath.Join(dataRoot, "own")
	db = testkit.Must(accounts.Open(t.Context(), accounts.In(folder)))
	t.Cleanup(func() { db.Close() })
	world := ecs.NewWorld(ecs.Config{})
	profile := world.AppendProfile(nil, testkit.Must(world.Spawn(testkit.Must(world.NewTemplate("", Savings{7})))))
	id := testkit.Must(db.Claim(t.Context(), accounts.Visitor{Identity: "ann@example.com", Name: "Ann"}, "cave", "h")).Account
	testkit.Must(db.Deliver(t.Context(), accounts.Batch{
		Room:     "cave",
		Entries:  []outbox.Entry{{Key: outbox.Key{Number: 1}, Action: outbox.Score{Board: "xp\x1b[2J", Account: id, Score: 1e6}}},
		Profiles: []outbox.Holding{{Account: id, Hold: "h", Profile: profile}},
	}))
	testkit.NoError(t, db.KeepCopy(t.Context(), id, profile))
	for secret, name := range map[string]string{"a": "twin", "b": "twin", "c": "ann@example.com"} {
		testkit.Must(db.Resolve(t.Context(), accounts.Visitor{Secret: secret, Name: name}))
	}
	return folder, db
}

// runData runs a data command, checks its status, and returns all that it printed.
func runData(t *testing.T, want int, line string) string {
	t.Helper()
	status, stdout, stderr := runLine(t.Context(), nil, "data "+line)
	if status != want {
		t.Fatalf("data %s: status %d, want %d\n%s%s", line, status, want, stdout, stderr)
	}
	return stdout + stderr
}

func TestDataShowsAndExportsAnAccountByIDIdentityOrName(t *testing.T) {
	useData(t)
	id := accounts.ID("ann@example.com", "")
	for _, who := range []string{id, "ann@example.com", "Ann"} {
		testkit.Contains(t, runData(t, 0, "show "+who), id, "cave", `Savings {"gold":7}`, `xp\x1b[2J 1000000`)
	}
	type profile struct{ Savings Savings }
	var export struct {
		ID            string
		Profile       profile
		Scores        map[string]float64
		ProfileCopies []struct{ Profile profile }
	}
	testkit.NoError(t, json.Unmarshal([]byte(runData(t, 0, "export Ann")), &export))
	if export.ID != id || export.Profile.Savings.Gold != 7 || export.Scores["xp\x1b[2J"] != 1e6 || export.ProfileCopies[0].Profile != export.Profile {
		t.Errorf("got %+v", export)
	}
}

func TestDataBansUnbansAndDeletes(t *testing.T) {
	_, db := useData(t)
	ban := func() *accounts.Ban {
		return testkit.Must(db.Resolve(t.Context(), accounts.Visitor{Identity: "ann@example.com"})).Ban
	}
	testkit.Contains(t, runData(t, 0, "ban Ann --reason rude --for 72h"), "is banned until", "rude")
	testkit.Equal(t, ban().Reason, "rude")
	runData(t, 0, "ban Ann")
	testkit.Contains(t, runData(t, 0, "show Ann"), "for good")
	runData(t, 0, "unban Ann")
	testkit.Equal(t, ban(), nil)
	runData(t, 0, "delete Ann")
	testkit.Contains(t, runData(t, 1, "show Ann"), "no account has")
}

func TestDataRefusesMistakesAndCreatesNothing(t *testing.T) {
	folder, _ := useData(t)
	for line, want := range map[string]string{
		"": "needs one of", "shwo Ann": "show", "show": "show needs", "ban Ann --for 0s": "more than 0", "ban Ann --for 3": "unit",
		"delete Ann --data=":               "is empty",
		"show Ann --db mysql://db.invalid": "postgres://", "backup copy --db postgres://db.invalid/game": "pg_dump",
	} {
		testkit.Contains(t, runData(t, 2, line), want)
	}
	for line, want := range map[string]string{
		"delete twin": accounts.ID("", "b"), "ban Ann --data typo": "typo", "ban Ann --db typo.db": "no database",
		"backup " + folder: "exists already", "backup copy --data .": "no saves", "backup copy --db typo.db": "no database",
	} {
		testkit.Contains(t, runData(t, 1, line), want)
	}
	testkit.Equal(t, len(testkit.Must(os.ReadDir("."))), 1)
	testkit.NoError(t, accounts.Pair(folder, "postgres://ann:sesame@db.invalid/game"))
	for _, line := range []string{"show Ann", "backup copy"} {
		testkit.Contains(t, runData(t, 1, line), "go with the database postgres://db.invalid/game")
	}
	testkit.NoError(t, os.Mkdir(filepath.Join(dataRoot, "other"), 0o700))
	testkit.Contains(t, runData(t, 2, "show Ann"), "--data", "2 games")
}

// The room pays in the order in which a server does it: first the save, then its delivery.
func TestBackupOfABusyServerIsAStateThatACrashCouldLeave(t *testing.T) {
	folder, db := useData(t)
	store := testkit.Must(saves.OpenFolder(folder, saves.FolderConfig{}))
	defer store.Close()
	lock, _, err := store.Lock(t.Context(), "cave")
	testkit.NoError(t, err)
	stop, stopped := make(chan struct{}), make(chan error)
	pay := func(n uint64) {
		testkit.Must(0, lock.Write(t.Context(), []byte(strings.Repeat("g", int(n)))))
		score := outbox.Score{Board: "paid", Account: "payee", Score: 1, Mode: outbox.Sum}
		testkit.Must(db.Deliver(t.Context(), accounts.Batch{Room: "cave", Entries: []outbox.Entry{{Key: outbox.Key{Run: 1, Number: n}, Action: score}}}))
	}
	pay(1)
	go func() {
		for n := uint64(2); ; n++ {
			select {
			case <-stop:
				stopped <- lock.Release(t.Context(), true)
				return
			default:
				pay(n)
			}
		}
	}()
	defer func() { close(stop); testkit.NoError(t, <-stopped) }()
	for _, to := range []string{"backups/1", "backups/2", "backups/3", "backups/4", "backups/5"} {
		testkit.Contains(t, runData(t, 0, "backup "+to), "the saves and the database")
		copiedStore, copiedDB := testkit.Must(saves.OpenFolder(to, saves.FolderConfig{})), testkit.Must(accounts.Open(t.Context(), accounts.In(to)))
		saved := len(testkit.Must(copiedStore.Peek(t.Context(), "cave")))
		delivered := int(testkit.Must(copiedDB.Top(t.Context(), "paid", 1))[0].Score)
		copiedStore.Close()
		copiedDB.Close()
		if saved != delivered && saved != delivered+1 {
			t.Errorf("%s has save %d, and the deliveries of %d", to, saved, delivered)
		}
	}
}
