package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tickwire/tickwire"
)

func (a *app) checkCommand() *cobra.Command {
	return a.needsGame(&cobra.Command{
		Use:   "check",
		Short: "Find the mistakes in a game without running a server",
		RunE:  func(c *cobra.Command, args []string) error { return a.check(c.Context(), args) },
	})
}

func (a *app) check(ctx context.Context, args []string) (err error) {
	var report tickwire.Report
	if a.game != nil {
		report, err = a.game.Check(ctx)
	} else {
		report, err = tickwire.Check(ctx, args[0])
	}
	a.printWarnings(report.Warnings)
	if errors.Is(err, context.Canceled) {
		return err
	}
	if err != nil {
		return errors.Join(err, fmt.Errorf("found %s", counted(len(flatten(err)), "mistake")))
	}
	for _, note := range report.Notes {
		fmt.Fprintln(a.stdout, printable(note))
	}
	_, err = fmt.Fprintf(a.stdout, "ok: %s, %s, %s and %s; ran %s\n",
		counted(report.Components, "component"), counted(report.Assets, "asset"),
		counted(report.Systems, "system"), counted(report.Commands, "command"), counted(report.Ticks, "tick"))
	return err
}
