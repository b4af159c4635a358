package frontend_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/scripting/frontend"
)

const count = `Storage.runs = (Storage.runs or 0) + 1 print("run " .. Storage.runs)`

func runIn(t *testing.T, folder, name, main string) *rig {
	r := newRig(t, frontend.HeadlessConfig{Folder: folder})
	testkit.NoError(t, r.Add(build(t, name, main), nil))
	r.frames(1)
	return r
}

func TestStorageIsSavedWithinASecondAndAtReloadAndExit(t *testing.T) {
	folder, main := t.TempDir(), `print(Storage.n) Events:On("ping", function() Storage.n = (Storage.n or 0) + 1 end)`
	r := runIn(t, folder, "M", main)
	r.ping("nil")
	r.frames(49)
	runIn(t, folder, "M", main).prints(": 1")
	r.ping()
	testkit.NoError(t, r.Reload("M", build(t, "M", main)))
	r.frames(1)
	r.ping(": 2")
	r.Close()
	runIn(t, folder, "M", main).prints(": 3")
}

func TestStorageIsOneForEachModuleGameAndOrigin(t *testing.T) {
	parent := t.TempDir()
	folder := filepath.Join(parent, "storage")
	for _, name := range []string{"M", "m", "../M"} {
		runIn(t, folder, name, count).prints("run 1")
	}
	for _, visit := range [][2]string{{"here", "run 1"}, {"there", "run 1"}, {"here", "run 2"}} {
		r := newRigAt(t, frontend.HeadlessConfig{Folder: folder}, visit[0])
		r.serve(build(t, "M", count))
		r.prints(visit[1])
		r.Close()
	}
	runIn(t, folder, "M", count).prints("run 2")
	if beside, _ := os.ReadDir(parent); len(beside) != 1 {
		t.Errorf("a name led out of the folder: %v", beside)
	}
}

func TestTwoModulesCannotShareAnId(t *testing.T) {
	r := run(t, "", "module.json", `{"Name": "M", "Id": "x"}`)
	testkit.ErrorContains(t, r.Add(build(t, "N", "", "module.json", `{"Name": "N", "Id": "x"}`), nil), "one Id")
}

func TestDamagedStorageIsSetAside(t *testing.T) {
	folder := t.TempDir()
	runIn(t, folder, "M", count).Close()
	files, _ := filepath.Glob(filepath.Join(folder, "*"))
	damages := map[string]string{".damaged-1": "", ".damaged-2": "tickwire storage 1\ncut short"}
	for _, suffix := range []string{".damaged-1", ".damaged-2"} {
		if err := os.WriteFile(files[0], []byte(damages[suffix]), 0o600); err != nil {
			t.Fatal(err)
		}
		runIn(t, folder, "M", count).prints(suffix, "run 1")
	}
	for suffix, want := range damages {
		if kept, err := os.ReadFile(files[0] + suffix); err != nil || string(kept) != want {
			t.Errorf("%s has %q, %v", suffix, kept, err)
		}
	}
}

func TestStorageThatCannotBeSavedIsReportedOnceAndKeepsTheLastSave(t *testing.T) {
	for mistake, cause := range map[string]string{
		`Storage.self = Storage`: "contains itself", `Storage = 1`: "must be a table", `Storage.s = ("x"):rep(2^20)`: "bytes",
		`local holes = {} for i = 1, 5e4 do holes[i] = 1 end for i = 1, 5e4 - 1 do holes[i] = nil end
		for i = 1, 3e4 do Storage[i] = holes end`: "budget",
	} {
		folder := t.TempDir()
		r := runIn(t, folder, "M", count+` Events:On("ping", function() `+mistake+` end)`)
		r.ping("run 1")
		r.frames(60)
		r.Close()
		r.prints(cause)
		runIn(t, folder, "M", count).prints("run 2")
	}
}
