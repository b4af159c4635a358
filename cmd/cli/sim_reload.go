package cli

import (
	"fmt"
	"slices"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/ecs"
)

// A reloadingRun ticks a room that is reloaded regularly, beside a reference room that is
// never reloaded. The two can differ only if the scripts keep state outside the world.
type reloadingRun struct {
	game            *tickwire.Game
	room, reference *tickwire.Room // reference is nil once the rooms have differed
	every           uint64
	printLine       func(string)
}

func (r *reloadingRun) tick() error {
	if done := r.room.Now().Number; done > 0 && done%r.every == 0 {
		if err := r.game.Reload(r.room); err != nil {
			return err
		}
	}
	err := r.room.Tick()
	if r.reference == nil {
		return err
	}
	if difference := r.tickReference(err); difference != "" {
		r.printLine(fmt.Sprintf("tick %d: reloading changes the game: %s", r.room.Now().Number, difference))
		r.printLine("Lua variables start afresh at a reload: keep state in components, or rebuild it in World:OnLoad")
		r.reference = nil
	}
	return err
}

// tickReference ticks the reference room, and describes the first difference between the
// rooms. It returns "" if there is none.
func (r *reloadingRun) tickReference(roomErr error) string {
	referenceErr := r.reference.Tick()
	_, closed := r.room.Closed()
	_, referenceClosed := r.reference.Closed()
	switch {
	case roomErr != nil && referenceErr != nil:
		return ""
	case roomErr != nil:
		return "the error below comes only with reloads"
	case referenceErr != nil:
		return fmt.Sprint("only without reloads is there an error: ", referenceErr)
	case closed != referenceClosed:
		return "the room closes " + onlyWith(closed)
	}
	return worldDifference(r.room.World(), r.reference.World())
}

func onlyWith(reloads bool) string {
	if reloads {
		return "only with reloads"
	}
	return "only without reloads"
}

func worldDifference(reloaded, reference *ecs.World) string {
	entities := reference.Query(ecs.Filter{}).AppendEntities(reloaded.Query(ecs.Filter{}).AppendEntities(nil))
	slices.Sort(entities)
	for _, e := range slices.Compact(entities) {
		if difference := entityDifference(reloaded, reference, e); difference != "" {
			return fmt.Sprintf("entity %d %s", e, difference)
		}
	}
	return ""
}

func entityDifference(reloaded, reference *ecs.World, e ecs.Entity) string {
	if reloaded.Alive(e) != reference.Alive(e) {
		return "exists " + onlyWith(reloaded.Alive(e))
	}
	if a, b := originOf(reloaded, e), originOf(reference, e); a != b {
		return fmt.Sprintf("has the store and asset %q with reloads, and %q without", a, b)
	}
	table, _ := reloaded.Locate(e)
	referenceTable, _ := reference.Locate(e)
	for _, c := range slices.Concat(table.Components(), referenceTable.Components()) {
		a, b := recordOf(reloaded, e, c.Name()), recordOf(reference, e, c.Name())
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

func recordDifference(reloaded, reference ecs.Record) string {
	for i, f := range reloaded.Schema().Fields() {
		a, b := reloaded.Get(f), reference.Get(reference.Schema().Fields()[i])
		if !f.List && a == b {
			continue
		}
		format := "%v" // The values are compared as text, so that NaN equals NaN.
		if f.Kind == ecs.String {
			format = "%q"
		}
		if a, b := fmt.Sprintf(format, a), fmt.Sprintf(format, b); a != b {
			return fmt.Sprintf("has %s.%s = %.200s with reloads, and %.200s without", reloaded.Schema().Name(), f.Name, a, b)
		}
	}
	return ""
}
