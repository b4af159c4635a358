package backend

import (
	"errors"
	"fmt"

	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/internal/wire/modmsg"
	"github.com/tickwire/tickwire/scripting/module"
	"github.com/tickwire/tickwire/systems"
)

const (
	// maxWaitingBytes bounds the tables that wait for an instance's first turn, and
	// what a top level sends while the instance before it still runs.
	maxWaitingBytes = 256 << 10
	waitingOverhead = 64 // so that small things are bounded in number too
)

// deliver drops a table for an instance that has ended. The newer of two with one number gets it.
func (s *seat) deliver(m modmsg.Table) {
	for _, in := range [...]*instance{s.starting, s.running} {
		if in != nil && in.Instance == m.Instance {
			in.receive(m.Data)
			return
		}
	}
}

func (in *instance) receive(table any) {
	if in.half != nil {
		_ = in.half.Network.Receive(table) // it has warned the author
		return
	}
	size := weigh(table)
	if in.earlyBytes+size > maxWaitingBytes {
		in.seat.print(fmt.Sprintf("[%s] [%s]: a table from the other half was dropped: too many are waiting for the start", in.Name, module.ServerFile))
		return
	}
	in.early, in.earlyBytes = append(in.early, table), in.earlyBytes+size
}

func (in *instance) notify(heard []*systems.Notification) {
	if in.half == nil {
		return
	}
	for _, n := range heard {
		in.half.Events.Notify(n.Name, n.Entity, n.Data)
	}
}

func (in *instance) sendTable(data any) error {
	if in.seat.jammed {
		return errors.New("too many tables are waiting for the client")
	}
	return in.queue(data, func() { in.seat.send(modmsg.Table{Instance: in.Instance, Data: data}) })
}

func (in *instance) queue(data any, effect func()) error {
	if in != in.seat.acting() {
		size := weigh(data)
		if in.heldBytes+size > maxWaitingBytes {
			return fmt.Errorf("at most %d KiB of tables and commands can wait for the top level to end", maxWaitingBytes>>10)
		}
		in.heldBytes += size
	}
	in.effects = append(in.effects, effect)
	return nil
}

func weigh(data any) int { return len(wire.Message{Data: data}.Append(nil)) + waitingOverhead }
