package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/systems"
)

// A sendQueue sends the commands of --send, each at its time, and counts their outcomes.
type sendQueue struct {
	requests []systems.Request
	every    time.Duration // the wait before each command
	print    func(line string)
	trace    *trace

	due                               time.Time // when the next command is sent
	sent, answered, succeeded, undone int
	isMoving                          bool // Commands wait for the next room.
}

// start begins the wait for the first command.
func (q *sendQueue) start(player *client.Client) {
	q.due = time.Now().Add(q.every)
	q.sendDue(player)
}

func (q *sendQueue) sendDue(player *client.Client) {
	for ; q.sent < len(q.requests) && !q.isMoving && !time.Now().Before(q.due); q.sent++ {
		request := q.requests[q.sent]
		report := func(outcome error) {
			if q.answered++; outcome == nil {
				q.succeeded++
			} else {
				q.print(describeOutcome(request.Name, outcome))
			}
		}
		q.trace.sent(request.Name)
		if err := player.Send(request.Name, request.Params, report); err != nil {
			report(err)
		}
		q.due = time.Now().Add(q.every)
	}
}

// next is player.Next, and sends the commands that fall due meanwhile.
func (q *sendQueue) next(ctx context.Context, player *client.Client) error {
	for q.sendDue(player); q.sent < len(q.requests) && !q.isMoving; q.sendDue(player) {
		untilDue, cancel := context.WithDeadline(ctx, q.due)
		err := player.Next(untilDue)
		cancel()
		if ctx.Err() != nil || !errors.Is(err, context.DeadlineExceeded) || time.Now().Before(q.due) {
			return err
		}
	}
	return player.Next(ctx)
}

// isBusy reports whether a command has no outcome yet, or the player is between two rooms.
func (q *sendQueue) isBusy() bool { return q.answered < len(q.requests) || q.isMoving }

func (q *sendQueue) noteStatus(status client.Status) {
	q.isMoving = q.isMoving || status == client.Moving
}

// moved prints where the player has arrived.
func (q *sendQueue) moved(move client.Move) {
	if q.isMoving = false; move.TurnedAway != "" {
		q.print("turned away: " + move.TurnedAway)
	}
	q.print(fmt.Sprintf("moved from room %s to room %s", move.From, move.To))
}

// rolledBack prints each command that was undone, whether --send or a module sent it.
func (q *sendQueue) rolledBack(rollback client.Rollback) {
	q.print(fmt.Sprint("the room has gone back to tick ", rollback.Tick))
	for _, command := range rollback.Undone {
		q.print(fmt.Sprintf("%q was undone: %s", command.Name, describeData(command.Params)))
	}
	q.undone += len(rollback.Undone)
}
