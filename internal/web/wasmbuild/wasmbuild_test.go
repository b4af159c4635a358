package wasmbuild

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/internal/buildinfo"
	"github.com/tickwire/tickwire/internal/testkit"
)

func save(t *testing.T, name, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, []byte(text), 0o666)); err != nil {
		t.Fatal(err)
	}
}

// useCache moves the user's cache folder, but not Go's, which would make every build a cold one.
func useCache(t *testing.T, dir string) {
	for _, name := range []string{"GOCACHE", "GOPATH", "GOENV"} {
		t.Setenv(name, testkit.Must(runGo(t.Context(), "", nil, "env", name)))
	}
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(name, dir)
	}
}

func TestABuildFollowsItsSourceWhateverTheCacheHolds(t *testing.T) {
	source := t.TempDir()
	useCache(t, t.TempDir())
	t.Setenv("GOFLAGS", "-race") // which wasm does not have
	save(t, filepath.Join(source, "go.mod"), "module "+buildinfo.ModulePath+"\ngo 1.26\n")
	build := func(body string) (*Client, error) {
		save(t, filepath.Join(source, clientPackage, "main.go"), "package main\nfunc main() { "+body+" }")
		return Build(t.Context(), source, Background)
	}
	for _, word := range []string{"the first wording", "the second wording"} {
		client := testkit.Must(build(`println("` + word + `")`))
		if !bytes.Contains(client.Wasm, []byte(word)) || !bytes.Equal(testkit.Must(gzipCoding.decompress(client.Gzipped)), client.Wasm) ||
			!bytes.Equal(testkit.Must(brotliCoding.decompress(client.Brotli)), client.Wasm) {
			t.Errorf("the client, or its packed form, lacks %q", word)
		}
		if bytes.Contains(client.Wasm, []byte(source)) || !bytes.Contains(client.Support, []byte("globalThis.Go")) {
			t.Error("the client has a path of this computer, or no wasm_exec.js")
		}
	}
	if cached := testkit.Must(filepath.Glob(filepath.Join(testkit.Must(os.UserCacheDir()), "tickwire", "*", "client.wasm*"))); len(cached) != 3 {
		t.Errorf("the cache holds %q", cached)
	}
	if _, err := build("missing()"); err == nil || !strings.Contains(err.Error(), "undefined: missing") {
		t.Errorf("a broken source gave %v", err)
	}
}

func TestAUserWithoutACacheFolderGetsATemporaryOne(t *testing.T) {
	useCache(t, os.DevNull)
	dir, release, err := claimCache(t.Context(), "source")
	if err != nil {
		t.Fatal(err)
	}
	save(t, filepath.Join(dir, "client.wasm"), "")
	release()
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("afterwards the folder is still there: %v", err)
	}
}

func TestASourceThatFailsItsCheckIsRefused(t *testing.T) {
	_, err := FindSource(t.Context(), func(fs.FS) error { return errors.New("it differs") })
	if !errors.Is(err, ErrOtherSource) || !strings.Contains(err.Error(), "it differs") {
		t.Errorf("got %v", err)
	}
}

// A release is built with -trimpath, so the probe does not know where its source was.
func TestAReleaseHasItsClientAndFindsSourceByTheWorkingFolder(t *testing.T) {
	root, elsewhere, game := testkit.Must(filepath.Abs("../../..")), t.TempDir(), t.TempDir()
	probe := filepath.Join(elsewhere, "a probe.exe")
	client := &Client{Gzipped: gzipCoding.compressCached([]byte("wasm"), filepath.Join(elsewhere, "packed")), Brotli: []byte("brotli"), Support: []byte("support")}
	if err := Release(t.Context(), root, client, Target{Package: "./testdata/probe", Output: probe}); err != nil {
		t.Fatal(err)
	}
	save(t, filepath.Join(game, "go.mod"), "module game\nrequire "+buildinfo.ModulePath+" v0.0.0\nreplace "+buildinfo.ModulePath+" => "+strconv.Quote(root)+"\n")
	testkit.Must(runGo(t.Context(), game, nil, "mod", "edit", "-go="+testkit.Must(runGo(t.Context(), root, nil, "list", "-m", "-f", "{{.GoVersion}}", buildinfo.ModulePath))))
	for name, c := range map[string]struct{ dir, path, want string }{
		"in a clone":         {".", os.Getenv("PATH"), root + " <nil>"},
		"in a game's module": {game, os.Getenv("PATH"), root + " <nil>"},
		"elsewhere":          {elsewhere, os.Getenv("PATH"), ErrNoSource.Error()},
		"without Go":         {".", elsewhere, ErrNoGo.Error()},
	} {
		command := exec.CommandContext(t.Context(), probe)
		command.Dir = c.dir
		command.Env = append(command.Environ(), "PATH="+c.path)
		if got := string(testkit.Must(command.Output())); !strings.HasPrefix(got, "wasm brotli support\n") || !strings.Contains(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
