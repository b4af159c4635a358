package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/internal/encoding/dump"
	"github.com/tickwire/tickwire/internal/gamefiles/jsonfile"
	"github.com/tickwire/tickwire/netsync/transport"
	"github.com/tickwire/tickwire/netsync/transport/quic"
	"github.com/tickwire/tickwire/scripting/frontend"
	"github.com/tickwire/tickwire/systems"
)

type clientFlags struct {
	name, token, options string
	sends                []string
	sendEvery            time.Duration
	ticks                int
	leaves               bool // --ticks was given
	dump                 bool
	trace                string
	network              linkFlags
	modules              moduleFlags
	machine              frontend.HeadlessConfig
}

func (a *app) clientCommand() *cobra.Command {
	var f clientFlags
	command := &cobra.Command{
		Use:   "client URL",
		Short: "Join a room as a headless player",
		Args:  arguments(1, 1, "one join URL"),
		RunE: func(c *cobra.Command, args []string) error {
			f.leaves = c.Flags().Changed("ticks")
			return a.client(c.Context(), args[0], f)
		},
	}
	flags := command.Flags()
	flags.StringVar(&f.name, "name", "player", "play under the name `N`")
	flags.StringVar(&f.token, "token", "", "sign in with this `JWT`")
	flags.StringVar(&f.options, "options", "", "hand the `JSON` object to the game's OnJoin")
	flags.StringArrayVar(&f.sends, "send", nil, "send a command after joining, as `'NAME JSON'` (repeatable)")
	flags.DurationVar(&f.sendEvery, "send-every", 0, "wait `D` before each --send")
	flags.IntVar(&f.ticks, "ticks", 0, "leave after `N` server ticks, once every command has its outcome")
	flags.BoolVar(&f.dump, "dump", false, "print the replica as JSON on leaving")
	flags.StringVar(&f.trace, "trace", "", "write each command and tick to `FILE`, as a JSON object a line")
	f.network.declare(flags)
	f.modules.declare(flags)
	flags.StringVar(&f.machine.Folder, "storage", storageFolder(), "keep guests' secrets and modules' Storage in `DIR`; if empty, only until the end")
	flags.StringVar(&f.machine.Language, "language", "English", "give modules the language `TAG`, such as ru-RU")
	return command
}

func (f clientFlags) parse(url string) (config client.Config, sends []systems.Request, err error) {
	if _, err := transport.ParseURL(url); err != nil {
		return config, nil, usageError{err}
	}
	config = client.Config{Name: f.name, Token: f.token}
	if f.options != "" {
		node, err := jsonfile.Parse("JSON", f.options)
		if err != nil {
			return config, nil, usagef("--options: %w", err)
		}
		config.Options = node.Value()
		if _, isObject := config.Options.(map[string]any); !isObject {
			return config, nil, usagef(`--options must be an object such as {"team": 1}, not %s`, node.Kind)
		}
	}
	for _, text := range f.sends {
		request, err := parseRequest(text)
		if err != nil {
			return config, nil, usagef("--send '%s': %w", text, err)
		}
		sends = append(sends, request)
	}
	if f.sendEvery < 0 {
		return config, nil, usagef("--send-every cannot be negative, and is %v", f.sendEvery)
	}
	return config, sends, atLeast("ticks", f.ticks, 0)
}

func (a *app) client(ctx context.Context, url string, f clientFlags) (err error) {
	config, sends, err := f.parse(url)
	if err != nil {
		return err
	}
	link, err := f.network.link()
	if err != nil {
		return err
	}
	asked, err := a.loadModules(f.modules)
	if err != nil {
		return err
	}
	trace, err := openTrace(f.trace)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, trace.close()) }()
	saves := watchModules(f.modules.dirs, asked.Modules)
	defer saves.close()
	f.machine.Print = a.printLine
	headless := frontend.NewHeadless(f.machine)
	config.Host, config.Logger, config.OnNotification = headless, a.logger(), a.printNotification
	queue := &sendQueue{requests: sends, every: f.sendEvery, print: a.printLine, trace: trace}
	config.OnRollback = queue.rolledBack
	config.OnStatus, config.OnMove = queue.noteStatus, queue.moved
	if server, _ := transport.ParseURL(url); f.machine.Folder != "" { // The URL has been checked.
		secret, unlock, err := lockGuest(f.machine.Folder, server)
		if config.GuestSecret = secret; err == nil {
			defer func() { _ = unlock() }() // The end of the process frees the lock anyway.
		} else {
			a.printWarnings([]string{"a guest's profile will not last, since --storage cannot keep its secret: " + err.Error()})
		}
	}
	var player *client.Client
	config.OnPredicted = func() { trace.ticked(player) }
	player, err = client.Join(ctx, quic.DialOver(link), url, config)
	if err != nil {
		return err
	}
	defer player.Close()
	trace.start()
	trace.ticked(player)
	a.printLine(fmt.Sprintf("joined room %s as player %d at tick %d", player.Room(), player.Player(), player.Replica().Tick()))
	modules, err := asked.Start(player.Modules(), headless)
	if err != nil {
		return err
	}
	queue.start(player)
	err = a.play(ctx, player, f, queue, func() {
		for _, err := range saves.reload(player.Modules()) {
			a.printError(err)
		}
		modules.Advance()
	})
	if f.dump {
		r := player.Replica()
		err = errors.Join(err, dump.Write(printableJSON{a.stdout}, r.World(), r.Tick(), r.Sent))
	}
	if err == nil && queue.succeeded < len(sends) {
		err = fmt.Errorf("%d of %s did not succeed", len(sends)-queue.succeeded, counted(len(sends), "command"))
	}
	if queue.undone > 0 {
		err = errors.Join(err, fmt.Errorf("the room has lost %s that had succeeded", counted(queue.undone, "command")))
	}
	return errors.Join(err, modules.Failures())
}

// play receives the room's ticks and calls onTick for each. With --ticks it returns once that many ticks have
// passed and every command has its outcome. Without --ticks, an interrupt or the room's shutdown is the normal
// way to stop, and is not an error.
func (a *app) play(ctx context.Context, player *client.Client, f clientFlags, queue *sendQueue, onTick func()) error {
	seen, last, room := uint64(0), player.Replica().Tick(), player.Room()
	_ = player.Poll() // Poll delivers the notifications that came with the join. Next repeats any error.
	for {
		now := player.Replica().Tick()
		if !queue.isMoving && player.Room() != room { // Each room has its own count of ticks.
			last, room = now, player.Room()
		}
		seen, last = seen+now-min(last, now), now // a room that starts over counts from 1 again
		if onTick(); !queue.isBusy() && f.leaves && seen >= uint64(f.ticks) {
			return nil
		}
		err := queue.next(ctx, player)
		closed, isClosed := errors.AsType[*client.ServerError](err)
		switch {
		case err == nil:
			queue.trace.ticked(player)
		case isClosed && closed.Code == client.CodeShutdown && !f.leaves:
			a.printLine(err.Error())
			return nil
		case ctx.Err() != nil && !f.leaves:
			return nil
		default:
			return err
		}
	}
}

func describeOutcome(name string, outcome error) string {
	if _, isRefusal := errors.AsType[client.Refusal](outcome); isRefusal {
		return fmt.Sprintf("%q was refused: %v", name, outcome)
	}
	return fmt.Sprintf("%q failed: %v", name, outcome)
}

func describeData(data any) string {
	text, err := json.Marshal(data)
	if err != nil { // JSON has no NaN, and no keys but strings
		return fmt.Sprint(data)
	}
	return string(text)
}

func (a *app) printNotification(n client.Notification) {
	about := ""
	if n.Entity != 0 {
		about = fmt.Sprint(" about entity ", n.Entity)
	}
	a.printLine(fmt.Sprintf("notification %q%s: %s", n.Name, about, describeData(n.Data)))
}
