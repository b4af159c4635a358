package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"slices"
	"time"

	"github.com/schollz/progressbar/v3"
	"github.com/spf13/cobra"

	"github.com/tickwire/tickwire/internal/bots"
	"github.com/tickwire/tickwire/netsync/transport"
	"github.com/tickwire/tickwire/netsync/transport/quic"
)

const (
	maxBots    = 100_000
	maxBotRate = 10_000
)

func (a *app) botsCommand() *cobra.Command {
	var config bots.Config
	var network linkFlags
	var asJSON bool
	var modules moduleFlags
	command := &cobra.Command{
		Use:   "bots URL",
		Short: "Load a room with players that send random commands",
		Args:  arguments(1, 1, "one join URL"),
		RunE: func(c *cobra.Command, args []string) error {
			link, err := network.link()
			if err != nil {
				return err
			}
			config.URL, config.Dial = args[0], quic.DialOver(link)
			if config.Loadout, err = a.loadModules(modules); err != nil {
				return err
			}
			return a.bots(c.Context(), config, asJSON)
		},
	}
	flags := command.Flags()
	flags.IntVar(&config.Count, "count", 10, "connect `N` bots")
	flags.DurationVar(&config.Duration, "duration", 10*time.Second, "play for `D`, such as 30s or 5m, once all have joined")
	flags.Float64Var(&config.Rate, "rate", 5, "send `N` commands a second from each bot")
	flags.Uint64Var(&config.Seed, "seed", 0, "seed the bots' choices with `N`")
	modules.declare(flags)
	network.declare(flags)
	flags.BoolVar(&asJSON, "json", false, "print the report as JSON")
	return command
}

func checkBots(config bots.Config) error {
	_, err := transport.ParseURL(config.URL)
	switch {
	case err != nil:
		return usageError{err}
	case config.Count < 1 || config.Count > maxBots:
		return usagef("--count must be from 1 to %d, not %d", maxBots, config.Count)
	case config.Duration <= 0:
		return usagef("--duration must be positive, not %v", config.Duration)
	}
	return checkRate(config.Rate)
}

func checkRate(rate float64) error {
	if !(rate >= 0 && rate <= maxBotRate) {
		return usagef("--rate must be from 0 to %d, not %v", maxBotRate, rate)
	}
	return nil
}

func (a *app) bots(ctx context.Context, config bots.Config, asJSON bool) (err error) {
	if err := checkBots(config); err != nil {
		return err
	}
	var finish func()
	config.Logger = a.logger()
	config.Progress, finish = a.botProgress(config)
	report := bots.Run(ctx, config)
	finish()
	if asJSON {
		err = json.NewEncoder(printableJSON{a.stdout}).Encode(report)
	} else {
		err = writeBotReport(a.stdout, report)
	}
	if err = cmp.Or(err, ctx.Err()); err == nil && (report.Joined < report.Bots || report.Dropped+report.Mismatches > 0) {
		err = fmt.Errorf("%d of %s did not join, %d were dropped, and %d replicas went wrong",
			report.Bots-report.Joined, counted(report.Bots, "bot"), report.Dropped, report.Mismatches)
	}
	return err
}

// botProgress draws a bar on a terminal, and elsewhere prints a line now and then.
func (a *app) botProgress(config bots.Config) (show func(bots.Progress), finish func()) {
	describe := func(p bots.Progress) string {
		return fmt.Sprintf("%d of %s playing", p.Playing, counted(config.Count, "bot"))
	}
	if !a.interactive {
		var shown time.Time
		return func(p bots.Progress) {
			if time.Since(shown) >= 5*time.Second {
				shown = time.Now()
				a.printLine(fmt.Sprintf("%s, %v of %v", describe(p), p.Elapsed.Round(time.Second), config.Duration))
			}
		}, func() {}
	}
	bar := progressbar.NewOptions64(config.Duration.Milliseconds()+1, progressbar.OptionSetWriter(a.stderr), progressbar.OptionClearOnFinish())
	// A bar that cannot be drawn is no reason to stop the run.
	return func(p bots.Progress) {
		bar.Describe(describe(p))
		_ = bar.Set64(min(p.Elapsed, config.Duration).Milliseconds())
	}, func() { _ = bar.Finish() }
}

func writeBotReport(w io.Writer, r bots.Report) error {
	const shown = 100 * time.Microsecond
	table := newTable(w)
	fmt.Fprintf(table, "bots\t%d of %d joined, %d dropped, %s\n", r.Joined, r.Bots, r.Dropped, counted(r.Reconnects, "reconnect"))
	fmt.Fprintf(table, "ticks\t%.1f a second, for %.1f s\n", r.TicksPerSecond, r.Seconds)
	fmt.Fprintf(table, "bytes per client\t%.0f a tick, %.0f a second\n", r.BytesPerClientPerTick, r.BytesPerClientPerSecond)
	fmt.Fprintf(table, "commands\t%d answered, %d of them refused; %d not sent\n", r.Commands, r.Refused, r.Unsent)
	if r.Commands > 0 {
		fmt.Fprintf(table, "command to state\tp50 %v, p99 %v\n", r.LatencyP50.Round(shown), r.LatencyP99.Round(shown))
	}
	if r.Joined > 0 {
		fmt.Fprintf(table, "round trip\tp50 %v, longest %v\n", r.RoundTripP50.Round(shown), r.RoundTripMax.Round(shown))
	}
	if r.PredictedTicks > 0 {
		fmt.Fprintf(table, "prediction\t%s in %s; %d inputs and commands were late\n",
			counted(r.Corrections, "correction"), counted(r.PredictedTicks, "tick"), r.LateInputs)
	}
	fmt.Fprintf(table, "checksums\t%d right, %d wrong\n", r.Checksums, r.Mismatches)
	writeReasons(table, "failed", r.Failures)
	writeReasons(table, "refused", r.Refusals)
	return table.Flush()
}

func writeReasons(w io.Writer, title string, reasons map[string]int) {
	for _, reason := range slices.Sorted(maps.Keys(reasons)) {
		fmt.Fprintf(w, "%s %d\t%s\n", title, reasons[reason], printable(reason))
	}
}
