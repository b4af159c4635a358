package main

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// installed skips unless the command has run here before, so that tests need no network.
func installed(t *testing.T) scripts {
	t.Helper()
	cache, err := cacheFolder()
	if errors.Join(err, need("node")) != nil || !exists(cache) {
		t.Skip("needs Node.js, and the package that go run ./benchmarks/colyseus installs")
	}
	js, err := unpack(t.Context(), cache)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := js.remove(); err != nil {
			t.Error(err)
		}
	})
	return js
}

var tiny = config{rounds: 1, entities: minEntities}

func TestBothSidesAreCountedAlike(t *testing.T) {
	js := installed(t)
	// A move is 2 bytes for the entity, and for each axis 1 for the field and then the value.
	for c, want := range map[comparison][2]float64{
		{"sparse", 0, perMover, true}: {12, 8},
		{"idle", 0, perTick, true}:    {0, 0},
	} {
		times, sent, err := c.run(t.Context(), js, tiny)
		if err != nil {
			t.Fatal(err)
		}
		// A step of less than 0.02 on one axis can leave a 16-bit field as it is.
		if sent.Colyseus32 != want[0] || sent.Colyseus16 > want[1] || sent.Colyseus16 < want[1]-1 || sent.Tickwire < 1 || sent.Tickwire > 8 {
			t.Errorf("the bytes are %+v; Colyseus's should be %v", sent, want)
		}
		if min(times.Tickwire, times.Colyseus32, times.Colyseus16) <= 0 {
			t.Errorf("a time is missing from %+v", times)
		}
	}
}

func TestTheJavaScriptClientIsTimedAndEndsWithTheServersPositions(t *testing.T) {
	times, _, err := comparison{"js-read", 10_000, perEntity, false}.run(t.Context(), installed(t), tiny)
	if err != nil || min(times.Tickwire, times.Colyseus32, times.Colyseus16) <= 0 {
		t.Errorf("the times are %+v, and the error is %v", times, err)
	}
}

func TestAClientThatMissesPatchesGivesNoResult(t *testing.T) {
	for file, workload := range map[string]string{"room.js": "swarm", "crowd.js": "crowd"} {
		js := installed(t)
		path := filepath.Join(js.folder, file)
		source, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, bytes.Replace(source, []byte("if (this.patch)"), []byte("if (false)"), 1), 0o644); err != nil {
			t.Fatal(err)
		}
		_, _, err = comparison{workload: workload, per: perEntity}.run(t.Context(), js, tiny)
		if err == nil || !strings.Contains(err.Error(), "AssertionError") {
			t.Errorf("%s gives %v", workload, err)
		}
	}
}

func TestWithoutNodeItSaysWhatToInstall(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	if err := run(tiny, io.Discard, io.Discard); err == nil || !strings.Contains(err.Error(), "install Node.js") {
		t.Errorf("the error is %v", err)
	}
}

func TestTheLockFileNamesNoRegistry(t *testing.T) {
	if bytes.Contains(lockFile, []byte("://")) {
		t.Error("write it with npm install --omit-lockfile-registry-resolved")
	}
}
