package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/benchmarks"
)

const (
	profileRows        = 25
	leastProfileShare  = 0.002
	profileSourceWidth = 100
)

// engineSteps says what happens in the steps of a tick that are not systems.
var engineSteps = map[string]string{
	"(intake)":    "joins and players' requests",
	"(modules)":   "modules and players' input",
	"(commands)":  "checking and starting commands",
	"(events)":    "finding events and starting handlers",
	"(views)":     "who sees what",
	"(observers)": "replication",
}

// profileGame plays a measured game again, in a new room.
func profileGame(ctx context.Context, game *tickwire.Game, config tickwire.RoomConfig, play benchmarks.Play, measured benchmarks.Result) (*benchmarks.Profile, error) {
	room, err := game.NewRoom(config)
	if err != nil {
		return nil, err
	}
	defer room.Release()
	return benchmarks.ProfileGame(ctx, room, game.ScriptsOf(room), play, measured)
}

// printProfile prints the longest parts of a tick, and the sum of the others.
func printProfile(w io.Writer, p *benchmarks.Profile) error {
	table := newTable(w)
	fmt.Fprintf(table, "\nprofile of the mean tick, %v, from %s\n", rounded(p.PerTick), counted(p.Samples, "sample"))
	fmt.Fprintln(table, "share\ttime a tick\twhere\twhat")
	printRow := func(took time.Duration, where, what string) {
		fmt.Fprintf(table, "%4.1f%%\t%v\t%s\t%s\n", 100*float64(took)/float64(p.PerTick), rounded(took), cell(where), cell(what))
	}
	left := p.PerTick
	for i, part := range p.Parts {
		if i == profileRows || part.Share < leastProfileShare {
			printRow(left, "", counted(len(p.Parts)-i, "smaller part"))
			break
		}
		printRow(part.PerTick, cmp.Or(part.Where, part.Step), describePart(part))
		left -= part.PerTick
	}
	return table.Flush()
}

func describePart(part benchmarks.Part) string {
	switch part.Kind {
	case benchmarks.LuaLine:
		if source := []rune(part.Source); len(source) > profileSourceWidth {
			return string(source[:profileSourceWidth-3]) + "..."
		}
		return part.Source
	case benchmarks.CompiledSystem:
		return fmt.Sprintf("[compiled system %s]", part.Step)
	case benchmarks.InterpretedSystem:
		return fmt.Sprintf("[interpreted system %s, on no sampled line]", part.Step)
	}
	return fmt.Sprintf("[not Lua: %s]", cmp.Or(engineSteps[part.Step], "a system in Go"))
}

// cell makes a user's text safe for one cell of a table.
func cell(text string) string { return printable(strings.ReplaceAll(text, "\t", " ")) }
