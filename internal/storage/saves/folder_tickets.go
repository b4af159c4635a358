package saves

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/tickwire/tickwire/internal/wire/tickets"
)

// ticketsDir has a file for each ticket that has come lately. Its name is the id in hex, and it holds the sealed entry.
const ticketsDir = "tickets"

// ticketFiles is what a Folder needs to be a ledger of tickets.
type ticketFiles struct {
	locks  [256]sync.Mutex // by the first byte of the id, so that one move seldom waits for another's sync
	sweeps rate.Sometimes
}

var _ tickets.Ledger = (*Folder)(nil)

// ChangeTicket implements tickets.Ledger.
func (f *Folder) ChangeTicket(_ context.Context, id tickets.ID, change func(string) string) error {
	f.mu.Lock()
	isClosed := f.closed
	f.mu.Unlock()
	if isClosed {
		return errClosed
	}
	f.tickets.sweeps.Do(func() { go f.sweepTickets() })
	lock := &f.tickets.locks[id[0]]
	lock.Lock()
	defer lock.Unlock()
	path := filepath.Join(f.dir, ticketsDir, hex.EncodeToString(id[:]))
	entry, err := os.ReadFile(path)
	if err == nil {
		entry, err = Unseal(entry)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("reading %s: %w", path, err)
	}
	changed := change(string(entry))
	if changed == string(entry) {
		return nil
	}
	if err := makeDir(filepath.Dir(path)); err != nil {
		return err
	}
	return replaceFile(path, path+".tmp", []byte(changed))
}

// sweepTickets removes the files of tickets that have expired. It ignores failures, since the leftovers do no harm.
func (f *Folder) sweepTickets() {
	dir := filepath.Join(f.dir, ticketsDir)
	files, _ := os.ReadDir(dir)
	for _, file := range files {
		if info, err := file.Info(); err == nil && time.Since(info.ModTime()) > tickets.RememberFor {
			_ = os.Remove(filepath.Join(dir, file.Name()))
		}
	}
}
