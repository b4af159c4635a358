package bots

import (
	"math"
	"math/rand/v2"

	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/netsync/replica"
)

const (
	// span is how far a number strays where a parameter has no bound.
	span      = 100
	maxLength = 8 // of a string or a list
)

// dice make up commands that pass the server's checks. The game may still refuse them.
type dice struct {
	*rand.Rand
	player     *client.Client
	everything *ecs.Query
	owned      *ecs.Query1[components.Owner]
	candidates []ecs.Entity
}

func (d *dice) command() (name string, params map[string]any, found bool) {
	commands := d.player.Replica().Commands()
	if len(commands) == 0 {
		return "", nil, false
	}
	command := commands[d.IntN(len(commands))]
	params = map[string]any{}
	for _, param := range command.Params {
		if params[param.Field.Name], found = d.value(param); !found && !param.Optional {
			return "", nil, false
		}
	}
	return command.Name, params, true
}

func (d *dice) value(param replica.Param) (value any, found bool) {
	if !param.Field.List {
		return d.item(param)
	}
	list := []any{}
	for range d.length(param.MaxLength) {
		if item, found := d.item(param); found {
			list = append(list, item)
		}
	}
	return list, true
}

func (d *dice) length(limit int) int {
	if limit == 0 || limit > maxLength {
		limit = maxLength
	}
	return 1 + d.IntN(limit)
}

func (d *dice) item(param replica.Param) (value any, found bool) {
	switch f := param.Field; f.Kind {
	case ecs.Bool:
		return d.IntN(2) == 1, true
	case ecs.Enum:
		return f.Values[d.IntN(len(f.Values))], true
	case ecs.String:
		text := make([]byte, d.length(param.MaxLength))
		for i := range text {
			text[i] = byte('a' + d.IntN(26))
		}
		return string(text), true
	case ecs.Ref:
		return d.entity(param.Owned)
	case ecs.Int:
		low, high := bounds(math.Ceil(param.Min), math.Floor(param.Max), math.MaxInt32)
		if !(low <= high) {
			return nil, false
		}
		return low + float64(d.Int64N(int64(high-low)+1)), true
	case ecs.Float:
		return d.between(bounds(param.Min, param.Max, math.MaxFloat32))
	default:
		return d.between(bounds(param.Min, param.Max, math.MaxFloat64))
	}
}

// between weighs the two ends, since their difference may overflow.
func (d *dice) between(low, high float64) (value any, found bool) {
	share := d.Float64()
	return max(low, min(low*(1-share)+high*share, high)), low <= high
}

// bounds closes the open ends of a range, and keeps it within what a type holds.
func bounds(low, high, limit float64) (float64, float64) {
	if math.IsInf(low, -1) {
		low = min(high, 0) - span
	}
	if math.IsInf(high, 1) {
		high = max(low, 0) + span
	}
	return max(low, -limit), min(high, limit)
}

// entity picks one that the bot sees. Of its own, it prefers objects to the player itself.
func (d *dice) entity(mustOwn bool) (value any, found bool) {
	if d.everything == nil {
		world := d.player.World()
		d.everything, d.owned = world.Query(ecs.Filter{}), ecs.NewQuery1[components.Owner](world)
	}
	if !mustOwn {
		return d.anyEntity()
	}
	d.candidates = d.candidates[:0]
	for e, owner := range d.owned.All() {
		if owner.Player == d.player.Player() {
			d.candidates = append(d.candidates, e)
		}
	}
	if len(d.candidates) == 0 {
		return d.player.Player(), true
	}
	return d.candidates[d.IntN(len(d.candidates))], true
}

func (d *dice) anyEntity() (value any, found bool) {
	row := d.IntN(max(d.everything.Count(), 1))
	for table := range d.everything.Tables() {
		if row < table.Len() {
			return table.Entities()[row], true
		}
		row -= table.Len()
	}
	return nil, false
}
