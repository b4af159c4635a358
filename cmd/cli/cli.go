package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/tickwire/tickwire"
)

const (
	statusDone = iota
	statusFailed
	statusUsage
)

// app is what the commands of one run share.
type app struct {
	game           *tickwire.Game // the game that is built into the program, or nil
	stdout, stderr io.Writer
	interactive    bool // standard error is a terminal
}

// commands lists the commands. Each has a file of its own.
func (a *app) commands() []*cobra.Command {
	return []*cobra.Command{
		a.serveCommand(),
		a.clientCommand(),
		a.newCommand(),
		a.checkCommand(),
		a.testCommand(),
		a.typesCommand(),
		a.simCommand(),
		a.replayCommand(),
		a.dataCommand(),
		a.benchCommand(),
		a.botsCommand(),
		a.versionCommand(),
	}
}

// Main runs the program's command line, and exits. If game is not nil, the commands use that game and take no
// folder argument. An interrupt or SIGTERM asks the command to stop. Another such signal, a second or more later,
// ends the program at once.
func Main(game *tickwire.Game) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// Wrappers such as timeout(1) deliver one signal twice. The duplicate is ignored for a second, so that it does
	// not end the program before the last save.
	context.AfterFunc(ctx, func() { time.AfterFunc(time.Second, stop) })
	os.Exit(Run(ctx, game, os.Args[1:], os.Stdout, os.Stderr))
}

// Run is Main for tests. It takes the arguments without the program's name, stops
// when ctx ends, and returns the exit status.
func Run(ctx context.Context, game *tickwire.Game, args []string, stdout, stderr io.Writer) int {
	a := &app{game: game, stdout: stdout, stderr: &terminal{w: stderr}, interactive: isTerminal(stderr)}
	root := a.root()
	if len(args) == 0 {
		fmt.Fprint(stderr, root.UsageString())
		return statusUsage
	}
	// Any error that cobra returns before a command starts running is a usage error.
	running := false
	root.PersistentPreRun = func(*cobra.Command, []string) { running = true }
	root.SetArgs(args)
	command, err := root.ExecuteContextC(ctx)
	if err == nil {
		return statusDone
	}
	a.printError(err)
	if _, isUsage := errors.AsType[usageError](err); isUsage || !running {
		fmt.Fprintf(a.stderr, "Run '%s --help' for usage.\n", command.CommandPath())
		return statusUsage
	}
	return statusFailed
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:           a.programName(),
		Short:         "A server-authoritative multiplayer game runtime",
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetOut(a.stdout)
	root.SetErr(a.stderr)
	root.SetFlagErrorFunc(suggestFlag)
	for _, command := range a.commands() {
		addCompletions(command)
		root.AddCommand(command)
	}
	root.InitDefaultHelpCmd()
	if help, _, err := root.Find([]string{"help"}); err == nil {
		help.Args = knownCommand
	}
	return root
}
