package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/ecs"
)

type simFlags struct {
	ticks, players int
	reloadEvery    int
	room           roomFlags
	dump           bool
	sends          []string
}

func (a *app) simCommand() *cobra.Command {
	var f simFlags
	command := &cobra.Command{
		Use:   "sim",
		Short: "Run a game without network or clock",
		RunE:  func(c *cobra.Command, args []string) error { return a.sim(c.Context(), args, f) },
	}
	flags := command.Flags()
	flags.IntVar(&f.ticks, "ticks", 300, "run `N` ticks")
	flags.IntVar(&f.players, "players", 0, "let `N` players join before tick 1")
	f.room.declare(flags)
	flags.IntVar(&f.reloadEvery, "reload-every", 0, "reload the scripts every `N` ticks, and report state that was left in Lua variables")
	flags.BoolVar(&f.dump, "dump", false, "print the final world as JSON")
	flags.StringArrayVar(&f.sends, "send", nil, "send a player's command, as `'TICK PLAYER NAME JSON'` (repeatable)")
	return a.takesFolder(command, 1, " DIR")
}

// plan parses the --send flags, and sorts them by tick. Within a tick they keep their order.
func (f simFlags) plan() ([]plannedSend, error) {
	if err := cmp.Or(atLeast("ticks", f.ticks, 0), atLeast("players", f.players, 0), atLeast("reload-every", f.reloadEvery, 0)); err != nil {
		return nil, err
	}
	var plan []plannedSend
	for _, text := range f.sends {
		send, err := parsePlannedSend(text, f.ticks, f.players)
		if err != nil {
			return nil, usagef("--send '%s': %w", text, err)
		}
		plan = append(plan, send)
	}
	slices.SortStableFunc(plan, func(a, b plannedSend) int { return cmp.Compare(a.tick, b.tick) })
	return plan, nil
}

func (a *app) sim(ctx context.Context, args []string, f simFlags) error {
	plan, err := f.plan()
	if err != nil {
		return err
	}
	game, err := a.openGame(args)
	if err != nil {
		return err
	}
	s, err := newSimulation(game, f, plan, a.printLine)
	if err != nil {
		return err
	}
	room := s.room
	defer room.Release()
	step := room.Tick
	if f.reloadEvery > 0 {
		reference, err := newSimulation(game, f, plan, func(string) {})
		if err != nil {
			return err
		}
		defer reference.room.Release()
		step = (&reloadingRun{game: game, room: room, reference: reference.room, every: uint64(f.reloadEvery), printLine: a.printLine}).tick
	}
	if err := s.run(ctx, f.ticks, step); err != nil {
		return err
	}
	if f.dump {
		err = a.dumpRoom(room)
	} else {
		_, err = fmt.Fprintf(a.stdout, "ticks: %d, entities: %d\n", room.Now().Number, room.World().Len())
	}
	if err == nil && s.accepted < len(plan) {
		err = fmt.Errorf("%d of %s did not succeed", len(plan)-s.accepted, counted(len(plan), "command"))
	}
	return err
}

// A simulation takes the place of the network: it submits the players' commands to a room, and
// reports their results.
type simulation struct {
	room           *tickwire.Room
	players        []ecs.Entity
	plan           []plannedSend
	sent, accepted int
	printLine      func(string)
}

func newSimulation(game *tickwire.Game, f simFlags, plan []plannedSend, printLine func(string)) (*simulation, error) {
	config, err := f.room.config()
	if err != nil {
		return nil, err
	}
	config.Print = printLine
	room, err := game.NewRoom(config)
	if err != nil {
		return nil, err
	}
	s := &simulation{room: room, plan: plan, printLine: printLine}
	if s.players, err = joinPlayers(room, f.players); err != nil {
		room.Release()
		return nil, err
	}
	room.Attach(s)
	return s, nil
}

func (s *simulation) run(ctx context.Context, ticks int, step func() error) error {
	for range ticks {
		if _, closed := s.room.Closed(); closed {
			break
		}
		if err := cmp.Or(step(), ctx.Err()); err != nil {
			return fmt.Errorf("tick %d: %w", s.room.Now().Number, err)
		}
	}
	if reason, closed := s.room.Closed(); closed {
		s.printLine(fmt.Sprintf("tick %d: the room closed: %s", s.room.Now().Number, cmp.Or(reason, "no reason given")))
	}
	for _, send := range s.plan[s.sent:] {
		s.report(send, "was not sent: the room had closed")
	}
	return nil
}

func (s *simulation) Intake() {
	for ; s.sent < len(s.plan) && uint64(s.plan[s.sent].tick) == s.room.Now().Number; s.sent++ {
		send := s.plan[s.sent]
		send.request.Sequence = uint64(s.sent)
		s.room.Submit(s.players[send.player-1], send.request)
	}
}

func (s *simulation) Observe() {
	for _, result := range s.room.Results() {
		if result.Err == nil {
			s.accepted++
		} else {
			s.report(s.plan[result.Sequence], "was refused: "+result.Err.Error())
		}
	}
}

func (s *simulation) report(send plannedSend, outcome string) {
	s.printLine(fmt.Sprintf("tick %d: %q of player %d %s", send.tick, send.request.Name, send.player, outcome))
}
