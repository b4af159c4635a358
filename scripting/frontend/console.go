package frontend

import (
	"fmt"
	"strings"
	"time"

	"github.com/tickwire/tickwire/scripting/internal/modules/modscript"
)

// How many lines the server may print.
const (
	lineBurst      = 200
	linesPerSecond = 200
)

// An allowance permits a burst, and then a steady rate. The zero value is full.
type allowance struct {
	spent float64
	at    time.Duration
}

func (a *allowance) take(now time.Duration, burst, perSecond float64) bool {
	a.spent, a.at = max(0, a.spent-(now-a.at).Seconds()*perSecond), now
	if a.spent+1 > burst {
		return false
	}
	a.spent++
	return true
}

// printServerLine trusts no server to keep to its own limit, which is lower.
func (r *Runner) printServerLine(line string) {
	if r.serverLines.take(r.now, lineBurst, linesPerSecond) {
		r.print(line)
	}
}

// print keeps a script from steering a terminal, and from passing a line off as another's.
func (r *Runner) print(line string) {
	r.host.Print(strings.ReplaceAll(modscript.Printable(cut(line)), "\n", "\n\t"))
}

func (r *Runner) say(name, format string, args ...any) {
	r.print("[" + name + "] " + fmt.Sprintf(format, args...))
}

func (in *instance) say(format string, args ...any) {
	in.print("[" + in.module.Name + "] " + fmt.Sprintf(format, args...))
}

// print holds a trial's lines back, since the real start will print them.
func (in *instance) print(line string) {
	if !in.isTrial {
		in.runner.print(line)
	} else if len(in.heldLines) < lineBurst {
		in.heldLines = append(in.heldLines, cut(line))
	}
}
