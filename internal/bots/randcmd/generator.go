// Package randcmd makes the random commands that bots and benchmarks send.
package randcmd

import (
	"iter"
	"math"
	"math/rand/v2"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/netsync/replica"
	"github.com/tickwire/tickwire/systems"
)

const (
	// span is how far a random number ranges on a side where a parameter has no bound.
	span      = 100
	maxLength = 8 // of a string or a list
)

// A Generator makes random commands that pass the server's checks of parameters. The
// game may still refuse them.
type Generator struct {
	*rand.Rand
	owed float64 // the commands that are due

	player     ecs.Entity
	world      *ecs.World // what the two queries belong to
	everything *ecs.Query
	owned      *ecs.Query1[components.Owner]
	candidates []ecs.Entity
}

// New returns the generator of one player. It owes a random part of a command at first, so that many players do not
// all send in one tick.
func New(random *rand.Rand) *Generator { return &Generator{Rand: random, owed: random.Float64()} }

// Due yields the names and parameters of the commands that a player sends in one tick, at a rate of perTick.
func (g *Generator) Due(perTick float64, r *replica.Replica, player ecs.Entity) iter.Seq2[string, map[string]any] {
	return func(yield func(string, map[string]any) bool) {
		if g.player = player; g.world != r.World() { // A move brings a new world.
			g.world, g.everything, g.owned = r.World(), nil, nil
		}
		for g.owed += perTick; g.owed >= 1; {
			g.owed--
			if name, params, found := g.command(r.Commands()); found && !yield(name, params) {
				return
			}
		}
	}
}

func (g *Generator) command(commands []replica.Command) (name string, params map[string]any, found bool) {
	if len(commands) > 0 && commands[0].Name == systems.RenameCommand { // It sorts first, and is no part of playing.
		commands = commands[1:]
	}
	if len(commands) == 0 {
		return "", nil, false
	}
	command := commands[g.IntN(len(commands))]
	params = map[string]any{}
	for _, param := range command.Params {
		if params[param.Field.Name], found = g.value(param); !found && !param.Optional {
			return "", nil, false
		}
	}
	return command.Name, params, true
}

func (g *Generator) value(param replica.Param) (value any, found bool) {
	if !param.Field.List {
		return g.item(param)
	}
	list := []any{}
	for range g.length(param.MaxLength) {
		if item, found := g.item(param); found {
			list = append(list, item)
		}
	}
	return list, true
}

func (g *Generator) length(limit int) int {
	if limit == 0 || limit > maxLength {
		limit = maxLength
	}
	return 1 + g.IntN(limit)
}

func (g *Generator) item(param replica.Param) (value any, found bool) {
	switch f := param.Field; f.Kind {
	case ecs.Bool:
		return g.IntN(2) == 1, true
	case ecs.Enum:
		return f.Values[g.IntN(len(f.Values))], true
	case ecs.String:
		text := make([]byte, g.length(param.MaxLength))
		for i := range text {
			text[i] = byte('a' + g.IntN(26))
		}
		return string(text), true
	case ecs.Ref:
		return g.entity(param.Owned)
	case ecs.Int:
		low, high := bounds(math.Ceil(param.Min), math.Floor(param.Max), math.MaxInt32)
		if !(low <= high) {
			return nil, false
		}
		return low + float64(g.Int64N(int64(high-low)+1)), true
	case ecs.Float:
		return g.between(bounds(param.Min, param.Max, math.MaxFloat32))
	default:
		return g.between(bounds(param.Min, param.Max, math.MaxFloat64))
	}
}

// between returns a random number from low to high. It interpolates between them, since their
// difference may overflow.
func (g *Generator) between(low, high float64) (value any, found bool) {
	share := g.Float64()
	return max(low, min(low*(1-share)+high*share, high)), low <= high
}

// bounds replaces the infinite ends of a range by finite ones, and clamps the range to plus or
// minus limit.
func bounds(low, high, limit float64) (float64, float64) {
	if math.IsInf(low, -1) {
		low = min(high, 0) - span
	}
	if math.IsInf(high, 1) {
		high = max(low, 0) + span
	}
	return max(low, -limit), min(high, limit)
}

// entity picks an entity that the bot sees. If the bot must own the entity, it picks one of
// its objects, or its player entity if it owns none.
func (g *Generator) entity(mustOwn bool) (value any, found bool) {
	if g.everything == nil {
		g.everything, g.owned = g.world.Query(ecs.Filter{}), ecs.NewQuery1[components.Owner](g.world)
	}
	if !mustOwn {
		return g.anyEntity()
	}
	g.candidates = g.candidates[:0]
	for e, owner := range g.owned.All() {
		if owner.Player == g.player {
			g.candidates = append(g.candidates, e)
		}
	}
	if len(g.candidates) == 0 {
		return g.player, true
	}
	return g.candidates[g.IntN(len(g.candidates))], true
}

func (g *Generator) anyEntity() (value any, found bool) {
	row := g.IntN(max(g.everything.Count(), 1))
	for table := range g.everything.Tables() {
		if row < table.Len() {
			return table.Entities()[row], true
		}
		row -= table.Len()
	}
	return nil, false
}
