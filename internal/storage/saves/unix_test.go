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
func withFullDisk(t *testing.T, size uint64, write func() error) error {
	var usual syscall.Rlimit
	testkit.NoError(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual))
	testkit.NoError(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: size, Max: usual.Max}))
	defer func() { testkit.NoError(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &usual)) }()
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
	old, fresh := f.lock("a", "two", true), f.lock("b", "", false)
	for _, size := range []uint64{0, 10, blockBytes + 100, 2 * blockBytes} {
		for _, lock := range []Lock{old, fresh} {
			err := withFullDisk(t, size, func() error { return lock.Write(t.Context(), noise(2*blockBytes)) })
			testkit.ErrorIs(t, err, syscall.EFBIG, "draft.tmp")
		}
	}
	testkit.ErrorIs(t, withFullDisk(t, 10, func() error {
		_, err := f.Identity(t.Context(), keyMaker("key"))
		return err
	}), syscall.EFBIG)
	testkit.NoError(t, old.Release(t.Context(), true))
	again := f.lock("a", "two", false)
	testkit.ErrorIs(t, withFullDisk(t, 1, func() error { return again.Release(t.Context(), true) }), syscall.EFBIG)
	f.wantFiles("room-a", "room-a/newest.save", "room-a/previous.save")
	f.lock("a", "two", false)
	testkit.NoError(t, fresh.Write(t.Context(), []byte("there is space again")))
}

func TestAKilledServerFreesTheFolderAndKeepsWhatItWrote(t *testing.T) {
	body := func(n int) []byte { return bytes.Repeat(fmt.Appendln(nil, n), 1000) }
	if dir := os.Getenv("SAVES_TEST_DIR"); dir != "" {
		lock := openAt(t, dir, 0).lock("a", "start", true)
		for n := 1; ; n++ {
			testkit.NoError(t, lock.Write(t.Context(), body(n)))
			fmt.Println("written")
		}
	}
	f := openAt(t, t.TempDir(), 0)
	for round := range 10 {
		f.run("a", "start")
		testkit.NoError(t, f.Close())
		server := alone(t, f.dir)
		lines := bufio.NewScanner(testkit.Must(server.StdoutPipe()))
		testkit.NoError(t, server.Start())
		written := 0
		for lines.Scan() {
			if written++; written == round+1 {
				_, err := OpenFolder(f.dir, FolderConfig{})
				testkit.ErrorContains(t, err, "another server")
				testkit.NoError(t, server.Process.Kill())
			}
		}
		testkit.ErrorContains(t, server.Wait(), "killed")

		f = openAt(t, f.dir, 0)
		if _, litter := f.files()["room-a/"+draftFile]; litter {
			t.Error("a draft is left")
		}
		lock, save, err := f.Lock(t.Context(), "a")
		testkit.NoError(t, err)
		if save.Final || !bytes.Equal(save.Body, body(written)) && !bytes.Equal(save.Body, body(written+1)) {
			t.Fatalf("after %d writes: %.10q, final %v", written, save.Body, save.Final)
		}
		testkit.NoError(t, lock.Release(t.Context(), false))
	}
}

// A pipe stands in for a save that is written over while it is read.
func TestAReaderPassesOverBytesThatAreNoLongerTheNewestSave(t *testing.T) {
	f := openAt(t, t.TempDir(), 0)
	dir := f.roomDir("a")
	f.put("a", draftFile, Seal(nil, []byte("stored")))
	testkit.NoError(t, syscall.Mkfifo(dir.path(newestFile), 0o600))
	go func() {
		pipe := testkit.Must(os.OpenFile(dir.path(newestFile), os.O_WRONLY, 0))
		defer pipe.Close()
		testkit.Must(0, dir.rename(draftFile, newestFile))
		testkit.Must(pipe.Write(Seal(nil, []byte("not stored yet"))))
	}()
	testkit.Equal(t, string(testkit.Must(f.Peek(t.Context(), "a"))), "stored")
}

func TestFilesArePrivate(t *testing.T) {
	f := openAt(t, filepath.Join(t.TempDir(), "data"), 0)
	f.run("a", "one", "two")
	testkit.Must(f.Identity(t.Context(), keyMaker("key")))
	testkit.NoError(t, filepath.Walk(f.dir, func(path string, info os.FileInfo, err error) error {
		if err == nil && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		return err
	}))
}
