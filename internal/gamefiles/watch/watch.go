package watch

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	// quiet is how long files must rest, so that a burst of saves counts once.
	quiet = 100 * time.Millisecond
	// patience replaces quiet while a file has just become empty or has gone, which
	// is also how a save looks from halfway.
	patience = 750 * time.Millisecond
	// pollEvery covers what sends no events: shared and network disks, the targets
	// of links, and folders past the system's limit on watches.
	pollEvery = 2 * time.Second
)

// Folder follows the files below one folder.
type Folder struct {
	dir     string
	matters func(name string) bool
	events  *fsnotify.Watcher // nil if the system has none to spare
	poll    time.Duration
	seen    listing
	owed    bool // Changed has said yes, so Wait returns even if the change is undone
}

// Open starts watching. Only the files and folders count for whose slash path below
// dir matters returns true. Hidden files and editors' backups never do.
func Open(dir string, matters func(name string) bool) *Folder {
	f := &Folder{dir: dir, matters: matters, poll: pollEvery}
	f.events, _ = fsnotify.NewWatcher() // polling still works
	f.seen = f.list()
	return f
}

// Close stops watching. It must not be called during Wait.
func (f *Folder) Close() {
	if f.events != nil {
		f.events.Close()
	}
}

// Wait returns once the files differ from when it last returned, and have come to
// rest. Its only error is the context's.
func (f *Folder) Wait(ctx context.Context) error {
	for {
		if err := f.awaitHint(ctx); err != nil {
			return err
		}
		now, err := f.settle(ctx)
		if err != nil {
			return err
		}
		if f.owed || !now.equal(f.seen) {
			f.seen, f.owed = now, false
			return nil
		}
	}
}

// Changed reports whether the files differ from when Wait last returned. If so,
// whoever has just read them may have a mix of old and new, and should Wait again.
func (f *Folder) Changed() bool {
	f.owed = !f.list().equal(f.seen)
	return f.owed
}

func (f *Folder) awaitHint(ctx context.Context) error {
	var events <-chan fsnotify.Event
	var losses <-chan error
	if f.events != nil {
		events, losses = f.events.Events, f.events.Errors
	}
	poll := time.After(f.poll)
	for {
		select {
		case event := <-events:
			if name, err := filepath.Rel(f.dir, event.Name); err == nil && !f.matters(filepath.ToSlash(name)) {
				continue // such as a log that is written beside the files
			}
		case <-losses: //nolint:errcheck // whatever went wrong, a listing finds what was missed
		case <-poll:
		case <-ctx.Done():
		}
		return ctx.Err()
	}
}

// settle returns the first listing that holds for a while.
func (f *Folder) settle(ctx context.Context) (listing, error) {
	now := f.list()
	for !now.equal(f.seen) {
		wait := quiet
		if now.hasLost(f.seen) {
			wait = patience
		}
		later, err := f.nextWithin(ctx, now, wait)
		if err != nil || later.equal(now) {
			return later, err
		}
		now = later
	}
	return now, nil
}

// nextWithin returns a listing that differs from now, or the same after wait.
func (f *Folder) nextWithin(ctx context.Context, now listing, wait time.Duration) (listing, error) {
	for ; wait > 0; wait -= quiet {
		select {
		case <-time.After(quiet):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		if later := f.list(); !later.equal(now) {
			return later, nil
		}
	}
	return now, nil
}

// list also makes the events follow folders as they come, go and move.
func (f *Folder) list() listing {
	w := f.walk()
	if f.events != nil && f.follow(w.folders) {
		w = f.walk() // a file may have come to a new folder before its watch
		f.follow(w.folders)
	}
	return w.files
}

func (f *Folder) walk() *walk {
	w := &walk{fsys: os.DirFS(f.dir), matters: f.matters, files: listing{}}
	w.visit(".", nil)
	return w
}

// follow watches just these folders, and reports whether any is new. Polling makes up for a failure.
func (f *Folder) follow(folders []string) (grew bool) {
	missing := map[string]bool{}
	for _, name := range folders {
		missing[filepath.Join(f.dir, name)] = true
	}
	for _, dir := range f.events.WatchList() {
		if !missing[dir] {
			_ = f.events.Remove(dir) // first, since a folder that has moved is still known by its old name
		}
		delete(missing, dir)
	}
	for dir := range missing {
		grew = f.events.Add(dir) == nil || grew
	}
	return grew
}
