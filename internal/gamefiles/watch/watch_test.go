package watch

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

type disk struct {
	t   *testing.T
	dir string
}

func newDisk(t *testing.T) disk {
	d := disk{t, t.TempDir()}
	d.write("a/one.txt", "1")
	return d
}

func (d disk) check(err error) {
	d.t.Helper()
	if err != nil {
		d.t.Fatal(err)
	}
}

func (d disk) path(name string) string { return filepath.Join(d.dir, name) }
func (d disk) move(from, to string)    { d.check(os.Rename(d.path(from), d.path(to))) }

func (d disk) write(name, text string) {
	d.check(os.MkdirAll(filepath.Dir(d.path(name)), 0o777))
	d.check(os.WriteFile(d.path(name), []byte(text), 0o666))
}

func notLog(name string) bool { return !strings.HasSuffix(name, ".log") }

// polled has no events, and so works in virtual time.
func (d disk) polled() *Folder {
	f := &Folder{dir: d.dir, matters: notLog, poll: pollEvery}
	f.seen = f.list()
	return f
}

func TestEventsTellOfEveryWayOfSaving(t *testing.T) {
	for name, saves := range map[string][]func(disk){
		"in place": {func(d disk) { d.write("a/one.txt", "two") }},
		"by renaming, twice": {
			func(d disk) { d.write("a/.new", "2"); d.move("a/.new", "a/one.txt") },
			func(d disk) { d.write("a/.new", "3"); d.move("a/.new", "a/one.txt") },
		},
		"after a backup": {func(d disk) { d.move("a/one.txt", "a/one.txt~"); d.write("a/one.txt", "2") }},
		"deleting":       {func(d disk) { d.check(os.Remove(d.path("a/one.txt"))) }},
		"in new folders": {
			func(d disk) { d.write("b/c/d/new.txt", "1") },
			func(d disk) { d.write("b/c/d/new.txt", "22") },
		},
		"in a moved folder": {
			func(d disk) { d.write("a/deep/new.txt", "1") },
			func(d disk) { d.move("a", "z") },
			func(d disk) { d.write("z/deep/new.txt", "22") },
		},
		"in a replaced folder": {
			func(d disk) { d.check(os.RemoveAll(d.path("a"))); d.write("a/one.txt", "22") },
			func(d disk) { d.write("a/one.txt", "333") },
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := newDisk(t)
			f := Open(d.dir, notLog)
			defer f.Close()
			f.poll = time.Hour
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer cancel()
			for _, save := range saves {
				save(d)
				d.check(f.Wait(ctx))
			}
		})
	}
}

func TestUnfinishedSavesAreWaitedFor(t *testing.T) {
	for name, save := range map[string]func(disk){
		"a slow write after truncating": func(d disk) { d.write("a/one.txt", ""); time.Sleep(5 * debounce) },
		"a slow write after a backup":   func(d disk) { d.move("a/one.txt", "a/one.bak"); time.Sleep(5 * debounce) },
		"a burst": func(d disk) {
			for n := range 40 {
				d.write("a/one.txt", strings.Repeat("x", n+10))
				time.Sleep(debounce * 2 / 3)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				d := newDisk(t)
				f := d.polled()
				found := make(chan string)
				go func() {
					err := f.Wait(t.Context())
					text, _ := os.ReadFile(d.path("a/one.txt"))
					if err == nil {
						found <- string(text)
					}
				}()
				time.Sleep(pollEvery - debounce/10)
				save(d)
				d.write("a/one.txt", "done")
				if got := <-found; got != "done" {
					t.Errorf("Wait returned while the file held %q", got)
				}
			})
		})
	}
}

func TestOtherFilesAndLoopsOfLinksAreNoChange(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := newDisk(t)
		f := d.polled()
		for _, name := range []string{"server.log", "a/.one.txt.swp", "a/one.txt~", ".git/index"} {
			d.write(name, "x")
		}
		_ = os.Symlink(d.dir, d.path("a/loop")) // Not every system lets a user make one.
		ctx, cancel := context.WithTimeout(t.Context(), 5*pollEvery)
		defer cancel()
		if err := f.Wait(ctx); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v, want to wait on", err)
		}
	})
}

func TestAChangeDuringReadingIsToldEvenIfUndone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := newDisk(t)
		f := d.polled()
		if d.write("brief.txt", "x"); !f.Changed() {
			t.Fatal("the new file was missed")
		}
		d.check(os.Remove(d.path("brief.txt")))
		ctx, cancel := context.WithTimeout(t.Context(), 5*pollEvery)
		defer cancel()
		d.check(f.Wait(ctx))
	})
}
