package benchmarks

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/tickwire/tickwire/scripting"
	"github.com/tickwire/tickwire/systems"
)

// Profile says where the time of a game's mean tick goes.
type Profile struct {
	PerTick time.Duration `json:"perTickNs"` // the sum of the parts
	Samples int           `json:"samples"`   // how many the lines' times rest on
	Parts   []Part        `json:"parts"`     // the longest first
}

// Part is the time of one Lua line, or the time of one step of the tick that is on no line.
type Part struct {
	Kind    PartKind      `json:"kind"`
	Where   string        `json:"where,omitempty"`  // the line, such as "game.lua:12", or where the system is declared
	Source  string        `json:"source,omitempty"` // the text of a line
	Step    string        `json:"step,omitempty"`   // for all but a line: the name that Result.Systems has
	Share   float64       `json:"share"`            // of the tick, from 0 to 1
	PerTick time.Duration `json:"perTickNs"`
}

// PartKind says what runs in a [Part].
type PartKind string

// These are the kinds of part.
const (
	LuaLine           PartKind = "line"        // an interpreted line, with the bindings that it calls
	CompiledSystem    PartKind = "compiled"    // a compiled Lua system
	InterpretedSystem PartKind = "interpreted" // an interpreted system outside its lines, such as the loop of an each
	NotLua            PartKind = "go"          // a system in Go, or a step of the engine
)

// ProfileGame divides the times that [MeasureGame] has measured among the lines of a game's scripts, which may be nil.
// Sampling slows a tick, so it takes a second room, made as the measured one was, and plays the same ticks in that.
// Meanwhile it keeps GOMAXPROCS at two or more.
func ProfileGame(ctx context.Context, room *systems.Room, scripts *scripting.Instance, play Play, measured Result) (*Profile, error) {
	s := newSampler(scripts)
	if scripts != nil {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(max(runtime.GOMAXPROCS(0), 2)))
		defer s.start()()
		if _, err := playGame(ctx, room, play, func(start time.Time) { s.addTick(start, room.Timings()) }); err != nil {
			return nil, err
		}
	}
	return s.profile(measured.Systems, room.Systems()), nil
}

// profile divides the measured time of each step among the lines, in proportion to that step's samples.
func (s *sampler) profile(steps []SystemTime, declared []systems.System) *Profile {
	p, lines := &Profile{}, map[luaLine]time.Duration{}
	for _, step := range steps {
		rest := newStepPart(step, declared)
		if counted := s.steps[step.Name]; counted != nil {
			p.Samples += counted.total
			for line, samples := range counted.byLine {
				spent := time.Duration(float64(step.PerTick) * float64(samples) / float64(counted.total))
				lines[line] += spent
				rest.PerTick -= spent
			}
		}
		p.Parts, p.PerTick = append(p.Parts, rest), p.PerTick+step.PerTick
	}
	p.Parts = slices.DeleteFunc(append(p.Parts, s.lineParts(lines)...), func(part Part) bool { return part.PerTick == 0 })
	for i, part := range p.Parts {
		p.Parts[i].Share = float64(part.PerTick) / float64(p.PerTick)
	}
	slices.SortFunc(p.Parts, func(a, b Part) int {
		return cmp.Or(cmp.Compare(b.PerTick, a.PerTick), cmp.Compare(a.Where, b.Where), cmp.Compare(a.Step, b.Step))
	})
	return p
}

func newStepPart(step SystemTime, declared []systems.System) Part {
	part := Part{Kind: NotLua, Step: step.Name, PerTick: step.PerTick}
	i := slices.IndexFunc(declared, func(s systems.System) bool { return s.Name == step.Name })
	if i < 0 || !strings.Contains(declared[i].Source, ".lua:") {
		return part
	}
	part.Kind, part.Where = InterpretedSystem, declared[i].Source
	if strings.HasPrefix(step.How, "compiled") {
		part.Kind = CompiledSystem
	}
	return part
}

func (s *sampler) lineParts(lines map[luaLine]time.Duration) (parts []Part) {
	if len(lines) == 0 {
		return nil
	}
	sources := s.scripts.SourceLines()
	for line, spent := range lines {
		part := Part{Kind: LuaLine, Where: fmt.Sprintf("%s:%d", line.file, line.number), PerTick: spent}
		if source := sources[line.file]; line.number >= 1 && line.number <= len(source) {
			part.Source = strings.TrimSpace(source[line.number-1])
		}
		parts = append(parts, part)
	}
	return parts
}
