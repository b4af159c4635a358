package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tickwire/tickwire"
)

type testFlags struct {
	only    string
	verbose bool
}

func (a *app) testCommand() *cobra.Command {
	var f testFlags
	command := &cobra.Command{
		Use:   "test",
		Short: "Run the Lua tests in a game's folder tests",
		RunE:  func(c *cobra.Command, args []string) error { return a.test(c.Context(), args, f) },
	}
	command.Flags().StringVar(&f.only, "run", "", "run only the tests whose name or file contains `TEXT`")
	command.Flags().BoolVar(&f.verbose, "verbose", false, "show what the tests that pass have printed, too")
	return a.takesFolder(command, 1, " DIR")
}

func (a *app) test(ctx context.Context, args []string, f testFlags) error {
	game, err := a.openGame(args)
	if err != nil {
		return err
	}
	ran, failed := 0, 0
	err = game.Test(ctx, f.only, func(result tickwire.TestResult) {
		if ran++; result.Err != nil {
			failed++
		}
		a.printTestResult(result, f.verbose)
	})
	switch {
	case err != nil:
		return err
	case failed > 0:
		return fmt.Errorf("%d of %s failed", failed, counted(ran, "test"))
	case ran == 0 && f.only != "":
		return fmt.Errorf("no test has %q in its name or its file's", f.only)
	case ran == 0:
		return errors.New(`the game has no tests; write Test("name", function(t) ... end) in a file such as tests/game.lua`)
	}
	_, err = fmt.Fprintf(a.stdout, "%s passed\n", counted(ran, "test"))
	return err
}

func (a *app) printTestResult(result tickwire.TestResult, verbose bool) {
	verdict, details := "ok  ", []string(nil)
	if result.Err != nil || verbose {
		details = result.Log
	}
	if result.Err != nil {
		verdict, details = "FAIL", append(details, result.Err.Error())
		if traced, ok := errors.AsType[tracedError](result.Err); ok && traced.Stack() != "" {
			details = append(details, "traceback:\n"+traced.Stack())
		}
	}
	fmt.Fprintln(a.stdout, verdict, printable(strings.TrimSuffix(result.File+": "+result.Name, ": ")))
	for _, detail := range details {
		for line := range strings.SplitSeq(strings.TrimSpace(detail), "\n") {
			fmt.Fprintln(a.stdout, "    ", printable(line))
		}
	}
}
