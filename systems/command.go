package systems

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/suggest"
)

// Sender says who may send a command. The game itself may send any.
type Sender uint8

// These are the senders.
const (
	FromServer Sender = iota // only the game
	FromPlayer               // a player's client, or the server.lua of the player's module
	FromReflex               // only the server.lua of a player's module
)

// Command is a named request with typed parameters.
type Command struct {
	Name     string
	From     Sender
	Announce bool             // after each successful run, the clients that see its entities get a notification
	Params   *ecs.Schema      // nil for none; a field without a Default must be given
	Checks   map[string]Check // by the name of a parameter
	Source   string           // where it is declared, such as "game.lua:12", for messages
	// Run is called with the validated parameters and the player who sent the command, or None if the game sent
	// it. It returns a Refusal to reject the command.
	Run func(params ecs.Record, player ecs.Entity) error
}

type definedCommand struct {
	Command
	guard  *guard
	checks []Check // by field index
}

// AddCommand declares a command. Define does so from a Go struct.
func (r *Rules) AddCommand(c Command) (err error) {
	if err := checkNotFrozen(r.owner, "add a rule"); err != nil {
		return err
	}
	switch {
	case c.Name == "":
		return errors.New("a command needs a name")
	case c.Run == nil:
		return fmt.Errorf("command %q has nothing to run", c.Name)
	case slices.ContainsFunc(r.definitions, func(other *definedCommand) bool { return other.Name == c.Name }):
		return fmt.Errorf("command %q is defined twice", c.Name)
	case c.Params == nil:
		if c.Params, err = ecs.NewSchema(c.Name); err != nil {
			return err
		}
	}
	checks, err := checksByField(c.Params, c.Checks)
	if err != nil {
		return fmt.Errorf("command %q: %w", c.Name, err)
	}
	g := r.newRule(guard{name: fmt.Sprintf("command %q", c.Name), canRefuse: true, predicted: r.predicting})
	r.definitions = append(r.definitions, &definedCommand{c, g, checks})
	return nil
}

// Define declares a command whose parameters are the fields of the struct P, as
// ecs.SchemaOf reads them. It fills in the Params, Checks and Run of c. A field's
// check tag holds its Check, as in `check:"min=1,max=10"` or `check:"owned"`.
func Define[P any](room *Room, c Command, run func(params *P, player ecs.Entity) error) error {
	return DefineIn(&room.Simulation, c, run)
}

// DefineIn is Define for a simulation, as a predicted set-up has.
func DefineIn[P any](sim *Simulation, c Command, run func(params *P, player ecs.Entity) error) (err error) {
	if c.Params, err = ecs.SchemaOf[P](); err == nil {
		c.Checks, err = checksOf[P](c.Params)
	}
	if err != nil {
		return fmt.Errorf("command %q: %w", c.Name, err)
	}
	if c.Run = nil; run != nil {
		c.Run = func(params ecs.Record, player ecs.Entity) error { return run(ecs.As[P](params), player) }
	}
	return sim.AddCommand(c)
}

// Commands returns the commands of a started simulation, in order of name.
func (s *Simulation) Commands() []Command {
	var commands []Command
	for _, name := range slices.Sorted(maps.Keys(s.linked.commands)) {
		commands = append(commands, s.linked.commands[name].Command)
	}
	return commands
}

// findCommand returns the command with this name. It fails if there is no such command, or if the sender may not
// send it.
func findCommand(commands map[string]*definedCommand, name string, from Sender) (*definedCommand, error) {
	c := commands[name]
	switch {
	case c == nil && name == RenameCommand:
		return nil, errors.New("this game takes a name only when a player joins")
	case c == nil:
		var known []string
		for _, other := range slices.Sorted(maps.Keys(commands)) {
			if commands[other].accepts(from) {
				known = append(known, other)
			}
		}
		return nil, fmt.Errorf("unknown command %.64q%s", name, suggest.Hint(name, known))
	case c.accepts(from):
		return c, nil
	case c.From == FromReflex:
		return nil, fmt.Errorf("only a module's server.lua may send the command %q", name)
	}
	return nil, fmt.Errorf("only the server may send the command %q", name)
}

func (c *Command) accepts(from Sender) bool {
	return from == FromServer || c.From == FromPlayer || c.From == from
}
