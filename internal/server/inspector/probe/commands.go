package probe

import (
	"errors"
	"slices"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/systems"
)

const keptCommands = 50

// Command is what an operator asks for.
type Command struct {
	Name   string     `json:"name"`
	Params ecs.Fields `json:"params"`
	Player ecs.Entity `json:"player"` // None for the game
}

// Outcome is how far a command has come.
type Outcome string

// These are the outcomes of a command.
const (
	Waiting Outcome = "waiting" // for the next tick
	Done    Outcome = "done"
	Refused Outcome = "refused"
	Failed  Outcome = "failed" // the game's code has a fault
)

// SentCommand is a command together with its outcome.
type SentCommand struct {
	Command
	Number     int     `json:"number"`
	PlayerName string  `json:"playerName"`
	Outcome    Outcome `json:"outcome"`
	Reason     string  `json:"reason"`
	Tick       uint64  `json:"tick"` // of the outcome
}

// Send queues a command for the next tick. The caller must not change the parameters afterwards.
func (p *Probe) Send(c Command) SentCommand {
	sent := &SentCommand{Command: c, Number: 1, PlayerName: p.nameOf(c.Player), Outcome: Waiting}
	if n := len(p.commands); n > 0 {
		sent.Number = p.commands[n-1].Number + 1
	}
	p.commands = keepLast(append(p.commands, sent), keptCommands)
	settle := func(err error) { sent.settle(p.room.Now().Number, err) }
	if err := systems.Intervene(p.room, c.Player, c.Name, c.Params, settle); err != nil {
		settle(systems.Refusal(err.Error()))
	}
	return *sent
}

func (c *SentCommand) settle(tick uint64, err error) {
	if c.Tick, c.Outcome = tick, Done; err == nil {
		return
	}
	c.Outcome, c.Reason = Failed, clip(err.Error())
	if _, isRefusal := errors.AsType[systems.Refusal](err); isRefusal {
		c.Outcome = Refused
	}
}

// Commands returns the operator's recent commands, the latest first.
func (p *Probe) Commands() []SentCommand {
	list := []SentCommand{}
	for _, sent := range slices.Backward(p.commands) {
		list = append(list, *sent)
	}
	return list
}
