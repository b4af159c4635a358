package modscript

import (
	"slices"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// A rig runs a script on a real world, with one player who owns one agent.
type rig struct {
	*Script
	t        testing.TB
	world    *ecs.World
	built    *components.Builtins
	me, mine ecs.Entity
	hidden   map[ecs.Entity]bool

	tick     uint64
	lines    []string
	tables   []any
	commands []command
}

type command struct {
	name   string
	params map[string]any
	done   func(error)
}

func newRig(t testing.TB) *rig {
	r := &rig{t: t, world: ecs.NewWorld(ecs.Config{}), hidden: map[ecs.Entity]bool{}}
	r.built = components.Register(r.world)
	r.me = r.spawn(components.Player{Name: "ann", Identity: "secret"})
	r.mine = r.spawnAgent("mine", 0, components.Owner{Player: r.me})
	return r
}

func (r *rig) spawn(values ...any) ecs.Entity {
	e, err := r.world.Spawn(nil, values...)
	testkit.NoError(r.t, err)
	return e
}

func (r *rig) spawnAgent(name string, x float32, more ...any) ecs.Entity {
	return r.spawn(append(more, components.Agent{Name: name}, components.Position{X: x}, components.Health{Current: 50, Max: 100})...)
}

func (r *rig) start(side api.Side, source string, changes ...func(*Config)) *rig {
	chunk, err := vm.Compile(side.String(), source)
	testkit.NoError(r.t, err)
	config := Config{
		Side: side, Name: "M", Chunk: chunk, VM: vm.ModuleConfig(), World: r.world,
		Player: func() ecs.Entity { return r.me },
		Sees:   func(e ecs.Entity) bool { return !r.hidden[e] },
		Reads: func(e ecs.Entity, _ *ecs.Component, f *ecs.Field) bool {
			return f.Send == ecs.SendAll || f.Send != ecs.SendNever && e == r.mine
		},
		Input: func() components.AgentInput {
			if input := r.built.AgentInput.Get(r.mine); input != nil {
				return *input
			}
			return components.AgentInput{}
		},
		CommandBytes: func() int { return 0 },
		Clock:        func() Clock { return Clock{r.tick, float64(r.tick) / 30, 1.0 / 30, 30} },
		Console:      func(line string) { r.lines = append(r.lines, line) },
		SendTable:    func(data any) error { r.tables = append(r.tables, data); return nil },
		SendCommand: func(name string, params map[string]any, done func(error)) error {
			r.commands = append(r.commands, command{name, params, done})
			return nil
		},
	}
	for _, change := range changes {
		change(&config)
	}
	r.Script = New(config)
	r.t.Cleanup(r.Close)
	return r
}

func server(t testing.TB, source string) *rig { return newRig(t).start(api.Server, source) }

// step returns the last step's report.
func (r *rig) step(n int) (report Report) {
	r.t.Helper()
	for range n {
		r.tick++
		var err error
		if report, err = r.Step(Budget{}); err != nil {
			r.t.Fatal(err)
		}
	}
	return report
}

func (r *rig) settle() {
	r.t.Helper()
	for n := 0; r.step(1).Suspended; n++ {
		if n == 1000 {
			r.t.Fatal("the script does not finish")
		}
	}
}

// printed takes the console's texts, without their places and without warnings of suspension.
func (r *rig) printed() (texts []string) {
	for _, line := range r.lines {
		if _, text, _ := strings.Cut(line, "]: "); !strings.Contains(text, "was suspended") {
			texts = append(texts, strings.ReplaceAll(text, "\t", " "))
		}
	}
	r.lines = nil
	return texts
}

func (r *rig) expect(want ...string) {
	r.t.Helper()
	if got := r.printed(); !slices.Equal(got, want) {
		r.t.Errorf("printed %q, want %q", got, want)
	}
}

func (r *rig) receive(table any) {
	r.t.Helper()
	testkit.NoError(r.t, r.Network.Receive(table))
}

// burn is Lua that takes a little more than one tick's budget.
const burn = " for _ = 1, 21000 do end "
