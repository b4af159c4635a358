package watch

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/tickwire/tickwire/internal/parallel/wait"
)

const (
	// debounce is how long files must stay unchanged, so that a burst of saves counts once.
	debounce = 100 * time.Millisecond
	// longDebounce replaces debounce when a file has just become empty or has gone, because that is also how a
	// half-finished save looks.
	longDebounce = 750 * time.Millisecond
	// pollEvery is how often the folder is listed without an event. Shared and network disks, the targets of
	// links, and folders past the system's limit on watches send no events.
	pollEvery = 2 * time.Second
)

// Folder follows the files below one folder.
type Folder struct {
	dir     string
	matters func(name string) bool
	events  *fsnotify.Watcher // nil if the operating system could not provide a watcher
	poll    time.Duration
	seen    listing
	pending bool // Changed has returned true, so Wait returns even if the change is undone
}

// Open starts watching dir. A file or folder counts only if matters returns true for its slash path below dir.
// Hidden files and editors' backups never count.
func Open(dir string, matters func(name string) bool) *Folder {
	f := &Folder{dir: dir, matters: matters, poll: pollEvery}
	f.events, _ = fsnotify.NewWatcher() // Without a watcher, polling still works.
	f.seen = f.list()
	return f
}

// SetMatters replaces the function that Open was given. It must not be called during Wait.
func (f *Folder) SetMatters(matters func(name string) bool) { f.matters = matters }

// Close stops watching. It must not be called during Wait.
func (f *Folder) Close() {
	if f.events != nil {
		f.events.Close()
	}
}

// Wait returns once the files differ from when Wait last returned, and have stopped changing. Its only error
// is the context's.
func (f *Folder) Wait(ctx context.Context) error {
	for {
		if err := f.awaitHint(ctx); err != nil {
			return err
		}
		now, err := f.settle(ctx)
		if err != nil {
			return err
		}
		if f.pending || !now.equal(f.seen) {
			f.seen, f.pending = now, false
			return nil
		}
	}
}

// Changed reports whether the files differ from when Wait last returned. If so, a caller that has just read
// the files may have a mix of old and new, and should call Wait again.
func (f *Folder) Changed() bool {
	f.pending = !f.list().equal(f.seen)
	return f.pending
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
				continue // The file does not matter, like a log that is written into the folder.
			}
		case <-losses: //nolint:errcheck // whatever went wrong, a listing finds what was missed
		case <-poll:
		case <-ctx.Done():
		}
		return ctx.Err()
	}
}

// settle returns the first listing that stays the same for the debounce time.
func (f *Folder) settle(ctx context.Context) (listing, error) {
	now := f.list()
	for !now.equal(f.seen) {
		wait := debounce
		if now.hasLost(f.seen) {
			wait = longDebounce
		}
		later, err := f.nextWithin(ctx, now, wait)
		if err != nil || later.equal(now) {
			return later, err
		}
		now = later
	}
	return now, nil
}

// nextWithin returns a listing as soon as it differs from now, or the same listing once limit has passed.
func (f *Folder) nextWithin(ctx context.Context, now listing, limit time.Duration) (listing, error) {
	for ; limit > 0; limit -= debounce {
		if !wait.Sleep(ctx, debounce) {
			return nil, ctx.Err()
		}
		if later := f.list(); !later.equal(now) {
			return later, nil
		}
	}
	return now, nil
}

// list lists the files. It also updates the watches as folders come, go and move.
func (f *Folder) list() listing {
	w := f.walk()
	if f.events != nil && f.follow(w.folders) {
		w = f.walk() // A file may have arrived in a new folder before that folder was watched.
		f.follow(w.folders)
	}
	return w.files
}

func (f *Folder) walk() *walk {
	w := &walk{fsys: os.DirFS(f.dir), matters: f.matters, files: listing{}}
	w.visit(".", nil)
	return w
}

// follow watches exactly these folders, and reports whether any of them is new. If a watch fails, polling
// makes up for it.
func (f *Folder) follow(folders []string) (grew bool) {
	missing := map[string]bool{}
	for _, name := range folders {
		missing[filepath.Join(f.dir, name)] = true
	}
	for _, dir := range f.events.WatchList() {
		if !missing[dir] {
			_ = f.events.Remove(dir) // Removals come first, since a folder that has moved is still watched under its old name.
		}
		delete(missing, dir)
	}
	for dir := range missing {
		grew = f.events.Add(dir) == nil || grew
	}
	return grew
}
