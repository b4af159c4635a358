package systems

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/tickwire/tickwire/ecs"
)

var (
	// A hidden, a dead and an unknown id get one refusal, so that it tells nothing.
	errNoSuchEntity = errors.New("names no entity that you can see")
	errNotOwned     = errors.New("must name an entity of your own")
	errEntityGone   = errors.New("names an entity that is gone")
)

// parse checks the types and ranges of plain parameters.
func (c *definedCommand) parse(given ecs.Fields) (ecs.Record, error) {
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if _, err := c.Params.Field(name); err != nil {
			return ecs.Record{}, err
		}
	}
	params := c.Params.New()
	for i, f := range c.Params.Fields() {
		value := given[f.Name]
		if value == nil {
			if f.Default == nil && !c.checks[i].Optional {
				return ecs.Record{}, fmt.Errorf("parameter %q is missing", f.Name)
			}
			continue
		}
		if f.Kind == ecs.Ref {
			value = idsAsEntities(value)
		}
		if err := params.Set(f, value); err != nil {
			return ecs.Record{}, err
		}
		if err := c.checks[i].allows(params.Get(f)); err != nil {
			return ecs.Record{}, fmt.Errorf("parameter %q %w", f.Name, err)
		}
	}
	return params, nil
}

// idsAsEntities lets JSON name an entity by its id.
func idsAsEntities(value any) any {
	switch value := value.(type) {
	case float64:
		if value >= 0 && value <= 1<<53 && value == math.Trunc(value) {
			return ecs.Entity(value)
		}
	case []any:
		list := make([]any, len(value))
		for i, item := range value {
			list[i] = idsAsEntities(item)
		}
		return list
	}
	return value
}

// checkEntities holds the entities that parameters name against the sender's rights.
func (r *Room) checkEntities(c *definedCommand, params ecs.Record, player ecs.Entity) error {
	for i, f := range c.Params.Fields() {
		for _, e := range entitiesIn(params, f) {
			if e == ecs.None && c.checks[i].Optional {
				continue
			}
			if err := r.checkEntity(e, player, c.checks[i].Owned); err != nil {
				return fmt.Errorf("parameter %q %w", f.Name, err)
			}
		}
	}
	return nil
}

func (r *Room) checkEntity(e, player ecs.Entity, mustOwn bool) error {
	if player == ecs.None {
		if !r.world.Alive(e) {
			return errEntityGone
		}
		return nil
	}
	if !r.world.Alive(e) || !r.views.Of(player).Sees(e) {
		return errNoSuchEntity
	}
	if mustOwn && r.OwnerOf(e) != player {
		return errNotOwned
	}
	return nil
}

func entitiesIn(params ecs.Record, f *ecs.Field) []ecs.Entity {
	switch {
	case f.Kind != ecs.Ref:
		return nil
	case f.List:
		return *ecs.At[[]ecs.Entity](params, f)
	}
	return []ecs.Entity{*ecs.At[ecs.Entity](params, f)}
}

// fieldsOf returns parameters by name.
func fieldsOf(params ecs.Record) ecs.Fields {
	fields := ecs.Fields{}
	for _, f := range params.Schema().Fields() {
		fields[f.Name] = params.Get(f)
	}
	return fields
}
