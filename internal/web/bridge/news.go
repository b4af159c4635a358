package bridge

import (
	"errors"

	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/ecs"
)

// An item is the first value of a record in News. It says which values follow. The numbers
// match js/src/news.js.
type item uint8

const (
	itemSchema       item = iota // component, name, the list of its fields' names
	itemAdded                    // entity, component, store, asset, each field
	itemChanged                  // entity, component, each field
	itemRemoved                  // entity, component
	itemTick                     // tick, player
	itemNotification             // name, entity, data
	itemOutcome                  // command, code, reason
	itemStatus                   // status
	itemClosed                   // code, reason
	itemRenamed                  // entity, asset
	itemRollback                 // tick, whether it is incomplete, a count, each command's name and parameters
	itemPredicted                // nothing: the game has predicted rules
	itemShown                    // the fractional tick that is shown
	itemMoved                    // from, to, why the player was turned away; the page forgets all entities, and hears of each anew
)

// News collects the changes and events of a client that the page has not read yet.
type News struct {
	Tape
	mirrors     []*mirror // by component id
	everything  *ecs.Query
	assets      []*ecs.Template // by entity index, as the page knows them
	reported    moment
	isPredicted bool
}

// A moment identifies a state of the replica. The tick alone is not enough, since a room that
// starts over repeats tick numbers.
type moment struct {
	epoch, tick uint64
	player      ecs.Entity
}

func (n *News) begin(kind item) { n.Number(float64(kind)) }

// Predicted tells the page, once, that the game has predicted rules.
func (n *News) Predicted() {
	if !n.isPredicted {
		n.isPredicted = true
		n.begin(itemPredicted)
	}
}

// Notification passes on an event of the game.
func (n *News) Notification(notification client.Notification) {
	n.begin(itemNotification)
	n.Text(notification.Name)
	n.Entity(notification.Entity)
	n.Value(notification.Data)
}

// Outcome adds a command's outcome. The command is identified by the number that the page gave it.
func (n *News) Outcome(command float64, outcome error) {
	n.begin(itemOutcome)
	n.Number(command)
	n.fault(outcome)
}

// Status adds a change in the state of the client's connection.
func (n *News) Status(status client.Status) {
	n.begin(itemStatus)
	n.Text([]string{client.Reconnecting: "reconnecting", client.Resumed: "resumed", client.Rejoined: "rejoined", client.Moving: "moving"}[status])
}

// Moved adds a record which says that the player has arrived in a room.
func (n *News) Moved(move client.Move) {
	n.begin(itemMoved)
	n.Text(move.From)
	n.Text(move.To)
	n.Text(move.TurnedAway)
	n.mirrors, n.reported = nil, moment{}
}

// Rollback adds a record which says that the room has gone back to an earlier tick.
func (n *News) Rollback(rollback client.Rollback) {
	n.begin(itemRollback)
	n.Number(float64(rollback.Tick))
	n.Value(rollback.Incomplete)
	n.Number(float64(len(rollback.Undone)))
	for _, command := range rollback.Undone {
		n.Text(command.Name)
		n.Value(command.Params)
	}
}

// Closed adds a record which says that the client has closed. It is the last record.
func (n *News) Closed(cause error) {
	n.begin(itemClosed)
	n.fault(cause)
}

func (n *News) fault(err error) {
	if err == nil {
		n.Null()
		n.Null()
		return
	}
	code, reason := Explain(err)
	n.Text(code)
	n.Text(reason)
}

// Explain returns the code and the message of a TickwireError in tickwire.d.ts.
func Explain(err error) (code, reason string) {
	if closed, is := errors.AsType[*client.ServerError](err); is {
		return closed.Code.String(), closed.Reason
	}
	_, isRefusal := errors.AsType[client.Refusal](err)
	switch {
	case isRefusal:
		code = "refused"
	case errors.Is(err, client.ErrOutcomeUnknown):
		code = "unknown"
	case errors.Is(err, client.ErrNotSent):
		code = "not-sent"
	case errors.Is(err, client.ErrClosed):
		code = "closed"
	default:
		code = "failed"
	}
	return code, err.Error()
}
