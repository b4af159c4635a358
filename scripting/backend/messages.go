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
	// maxWaitingBytes limits the size of the client's tables that wait for an instance's first turn. It also
	// limits the size of what a new script's top level sends while the previous instance still runs.
	maxWaitingBytes = 256 << 10
	waitingOverhead = 64 // added to each message's size, so that the number of small messages is limited too
)

// deliver passes a table from the client to the instance whose number is in the message. The table is dropped if
// that instance has ended. If two instances have the same number, the newer instance gets the table.
func (s *seat) deliver(m modmsg.Table) {
	for _, in := range [...]*instance{s.starting, s.running} {
		if in != nil && in.Instance == m.Instance {
			in.receive(m.Data)
			return
		}
	}
}

func (in *instance) receive(table any) {
	if in.script != nil {
		_ = in.script.Network.Receive(table) // Receive itself warns the module's author of an error.
		return
	}
	size := waitingSize(table)
	if in.earlyBytes+size > maxWaitingBytes {
		in.seat.print(fmt.Sprintf("[%s] [%s]: a table from the other half was dropped: too many are waiting for the start", in.Name, module.ServerFile))
		return
	}
	in.early, in.earlyBytes = append(in.early, table), in.earlyBytes+size
}

func (in *instance) notify(notifications []*systems.Notification) {
	if in.script == nil {
		return
	}
	for _, n := range notifications {
		in.script.Events.Notify(n.Name, n.Entity, n.Data)
	}
}

func (in *instance) sendTable(data any) error {
	if in.seat.blocked {
		return errors.New("too many tables are waiting for the client")
	}
	return in.queue(data, func() { in.seat.send(modmsg.Table{Instance: in.Instance, Data: data}) })
}

func (in *instance) queue(data any, effect func()) error {
	if in != in.seat.acting() {
		size := waitingSize(data)
		if in.heldBytes+size > maxWaitingBytes {
			return fmt.Errorf("at most %d KiB of tables and commands can wait for the top level to end", maxWaitingBytes>>10)
		}
		in.heldBytes += size
	}
	in.effects = append(in.effects, effect)
	return nil
}

func waitingSize(data any) int { return len(wire.Message{Data: data}.Append(nil)) + waitingOverhead }
