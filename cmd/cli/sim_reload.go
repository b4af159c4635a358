package cli

import (
	"fmt"
	"slices"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/ecs"
)

// A reloadingRun ticks a room that is reloaded from time to time, beside a twin that
// never is. They can only differ by what the scripts kept outside the world.
type reloadingRun struct {
	game       *tickwire.Game
	room, twin *tickwire.Room // twin is nil once they have differed
	every      uint64
	printLine  func(string)
}

func (r *reloadingRun) tick() error {
	if done := r.room.Now().Number; done > 0 && done%r.every == 0 {
		if err := r.game.Reload(r.room); err != nil {
			return err
		}
	}
	err := r.room.Tick()
	if r.twin == nil {
		return err
	}
	if difference := r.tickTwin(err); difference != "" {
		r.printLine(fmt.Sprintf("tick %d: reloading changes the game: %s", r.room.Now().Number, difference))
		r.printLine("Lua variables start afresh at a reload: keep state in components, or rebuild it in World:OnLoad")
		r.twin = nil
	}
	return err
}

// tickTwin returns the first difference after the tick, or "".
func (r *reloadingRun) tickTwin(roomErr error) string {
	twinErr := r.twin.Tick()
	_, closed := r.room.Closed()
	_, twinClosed := r.twin.Closed()
	switch {
	case roomErr != nil && twinErr != nil:
		return ""
	case roomErr != nil:
		return "the error below comes only with reloads"
	case twinErr != nil:
		return fmt.Sprint("only without reloads is there an error: ", twinErr)
	case closed != twinClosed:
		return "the room closes " + onlyWith(closed)
	}
	return worldDifference(r.room.World(), r.twin.World())
}

func onlyWith(reloads bool) string {
	if reloads {
		return "only with reloads"
	}
	return "only without reloads"
}

func worldDifference(reloaded, plain *ecs.World) string {
	entities := plain.Query(ecs.Filter{}).AppendEntities(reloaded.Query(ecs.Filter{}).AppendEntities(nil))
	slices.Sort(entities)
	for _, e := range slices.Compact(entities) {
		if difference := entityDifference(reloaded, plain, e); difference != "" {
			return fmt.Sprintf("entity %d %s", e, difference)
		}
	}
	return ""
}

func entityDifference(reloaded, plain *ecs.World, e ecs.Entity) string {
	if reloaded.Alive(e) != plain.Alive(e) {
		return "exists " + onlyWith(reloaded.Alive(e))
	}
	if a, b := originOf(reloaded, e), originOf(plain, e); a != b {
		return fmt.Sprintf("has the store and asset %q with reloads, and %q without", a, b)
	}
	table, _ := reloaded.Locate(e)
	plainTable, _ := plain.Locate(e)
	for _, c := range slices.Concat(table.Components(), plainTable.Components()) {
		a, b := recordOf(reloaded, e, c.Name()), recordOf(plain, e, c.Name())
		if a.Valid() != b.Valid() {
			return fmt.Sprintf("has %s %s", c.Name(), onlyWith(a.Valid()))
		}
		if difference := recordDifference(a, b); difference != "" {
			return difference
		}
	}
	return ""
}

func originOf(world *ecs.World, e ecs.Entity) [2]string {
	table, _ := world.Locate(e)
	return [2]string{table.Store().Name(), world.AssetOf(e).Name()}
}

func recordOf(world *ecs.World, e ecs.Entity, component string) ecs.Record {
	c, err := world.Component(component)
	if err != nil {
		return ecs.Record{}
	}
	return world.Get(e, c)
}

func recordDifference(reloaded, plain ecs.Record) string {
	for i, f := range reloaded.Schema().Fields() {
		a, b := reloaded.Get(f), plain.Get(plain.Schema().Fields()[i])
		if !f.List && a == b {
			continue
		}
		format := "%v" // as text, NaN equals NaN
		if f.Kind == ecs.String {
			format = "%q"
		}
		if a, b := fmt.Sprintf(format, a), fmt.Sprintf(format, b); a != b {
			return fmt.Sprintf("has %s.%s = %.200s with reloads, and %.200s without", reloaded.Schema().Name(), f.Name, a, b)
		}
	}
	return ""
}
