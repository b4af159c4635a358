package probe

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tickwire/tickwire/systems"
)

const (
	keptFaults   = 50
	maxTextBytes = 8 << 10 // of a message, a traceback or a refusal
)

// position matches the file and line at the start of a script's error.
var position = regexp.MustCompile(`^([^\n:]+\.lua):(\d+): `)

// Fault sums up the failures of one rule at one line. Its text is that of the latest failure.
type Fault struct {
	Rule      string `json:"rule"`
	File      string `json:"file"` // empty for Go code
	Line      int    `json:"line"`
	Message   string `json:"message"`
	Traceback string `json:"traceback"`
	Count     uint64 `json:"count"`
	FirstTick uint64 `json:"firstTick"`
	LastTick  uint64 `json:"lastTick"`
}

// Faults returns the recent faults, the latest first.
func (p *Probe) Faults() []Fault {
	faults := append([]Fault{}, p.faults...)
	slices.Reverse(faults)
	return faults
}

// ClearFaults forgets the faults. A rule that fails again is counted from 1.
func (p *Probe) ClearFaults() { p.faults = nil }

func (p *Probe) noteFault(fault systems.Fault) {
	f := Fault{Rule: fault.Rule, Message: clip(fault.Message), Traceback: clip(fault.Traceback), Count: uint64(fault.Count), FirstTick: fault.Tick, LastTick: fault.Tick}
	if match := position.FindStringSubmatch(f.Message); match != nil {
		f.File, f.Message = match[1], f.Message[len(match[0]):]
		f.Line, _ = strconv.Atoi(match[2])
	}
	at := slices.IndexFunc(p.faults, func(old Fault) bool { return old.Rule == f.Rule && old.File == f.File && old.Line == f.Line })
	if at >= 0 {
		f.Count, f.FirstTick = p.faults[at].Count+f.Count, p.faults[at].FirstTick
		p.faults = slices.Delete(p.faults, at, at+1)
	}
	p.faults = keepLast(append(p.faults, f), keptFaults)
}

func keepLast[T any](list []T, n int) []T { return slices.Delete(list, 0, max(len(list)-n, 0)) }

func clip(text string) string {
	if len(text) <= maxTextBytes {
		return text
	}
	return strings.ToValidUTF8(text[:maxTextBytes], "") + "…"
}
