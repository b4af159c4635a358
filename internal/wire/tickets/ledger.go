package tickets

import (
	"context"
	"sync"
	"time"
)

// A Ledger keeps a short text for each ticket, for at least RememberFor. It has to reach as far as the key that seals the
// tickets: across restarts for a data folder, and across nodes for a cluster.
type Ledger interface {
	// ChangeTicket replaces a ticket's entry, which is empty at first, in one atomic step. It returns once the new
	// entry is stored. It may call change several times, of which the last counts.
	ChangeTicket(ctx context.Context, id ID, change func(entry string) string) error
}

// MemoryLedger is the Ledger of a server whose key ends with its process. The zero value works.
type MemoryLedger struct {
	mutex   sync.Mutex
	entries expiring[ID, string]
}

// ChangeTicket implements Ledger.
func (l *MemoryLedger) ChangeTicket(_ context.Context, id ID, change func(string) string) error {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	now := time.Now()
	l.entries.put(id, change(l.entries.values[id]), now.Add(RememberFor), now)
	return nil
}
