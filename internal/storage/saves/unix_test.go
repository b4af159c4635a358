//go:build linux || darwin

package saves

import (
	"bufio"
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/tickwire/tickwire/internal/testkit"
)

// withFullDisk runs write while no file of this process can grow past size bytes.
func withFullDisk(size uint64, write func() error) error {
	var usual syscall.Rlimit
	check(syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual))
	check(syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: size, Max: usual.Max}))
	defer func() { check(syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual)) }()
	return write()
}

// alone makes a command that runs only this test, with the given folder.
func alone(t *testing.T, dir string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), testkit.Must(os.Executable()), "-test.run=^"+t.Name()+"$", "-test.timeout=1m")
	cmd.Env = append(os.Environ(), "SAVES_TEST_DIR="+dir)
	return cmd
}

func TestAFullDiskHarmsNoSave(t *testing.T) {
	dir := os.Getenv("SAVES_TEST_DIR")
	if dir == "" { // the limit would also hit the log that go test keeps of this process
		if out, err := alone(t, t.TempDir()).CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, out)
		}
		return
	}
	f := openAt(t, dir, 0)
	f.run("a", "one", "two")
	old, fresh := f.claim("a", "two", true), f.claim("b", "", false)
	for _, size := range []uint64{0, 10, blockBytes + 100, 2 * blockBytes} {
		for _, claim := range []Claim{old, fresh} {
			err := withFullDisk(size, func() error { return claim.Write(t.Context(), noise(2*blockBytes)) })
			wantError(t, err, syscall.EFBIG, "draft.tmp")
		}
	}
	wantError(t, withFullDisk(10, func() error {
		_, err := f.Identity(t.Context(), keyMaker("key"))
		return err
	}), syscall.EFBIG)
	check(old.Release(t.Context(), true))
	again := f.claim("a", "two", false)
	wantError(t, withFullDisk(1, func() error { return again.Release(t.Context(), true) }), syscall.EFBIG)
	f.wantFiles("room-a", "room-a/newest.save", "room-a/previous.save")
	f.claim("a", "two", false)
	check(fresh.Write(t.Context(), []byte("there is space again")))
}

func TestAKilledServerFreesTheFolderAndKeepsWhatItWrote(t *testing.T) {
	body := func(n int) []byte { return bytes.Repeat(fmt.Appendln(nil, n), 1000) }
	if dir := os.Getenv("SAVES_TEST_DIR"); dir != "" {
		claim := openAt(t, dir, 0).claim("a", "start", true)
		for n := 1; ; n++ {
			check(claim.Write(t.Context(), body(n)))
			fmt.Println("written")
		}
	}
	f := openAt(t, t.TempDir(), 0)
	for round := range 10 {
		f.run("a", "start")
		check(f.Close())
		server := alone(t, f.dir)
		lines := bufio.NewScanner(testkit.Must(server.StdoutPipe()))
		check(server.Start())
		written := 0
		for lines.Scan() {
			if written++; written == round+1 {
				_, err := OpenFolder(f.dir, FolderConfig{})
				wantError(t, err, nil, "another server")
				check(server.Process.Kill())
			}
		}
		wantError(t, server.Wait(), nil, "killed")

		f = openAt(t, f.dir, 0)
		if _, litter := f.files()["room-a/"+draftFile]; litter {
			t.Error("a draft is left")
		}
		claim, save, err := f.Claim(t.Context(), "a")
		check(err)
		if save.Final || !bytes.Equal(save.Body, body(written)) && !bytes.Equal(save.Body, body(written+1)) {
			t.Fatalf("after %d writes: %.10q, final %v", written, save.Body, save.Final)
		}
		check(claim.Release(t.Context(), false))
	}
}

func TestFilesArePrivate(t *testing.T) {
	f := openAt(t, filepath.Join(t.TempDir(), "data"), 0)
	f.run("a", "one", "two")
	testkit.Must(f.Identity(t.Context(), keyMaker("key")))
	check(filepath.Walk(f.dir, func(path string, info os.FileInfo, err error) error {
		if err == nil && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		return err
	}))
}
