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
	// A hidden, a dead and an unknown id get the same refusal, so that the refusal gives nothing away.
	errNoSuchEntity = errors.New("names no entity that you can see")
	errNotOwned     = errors.New("must name an entity of your own")
	errEntityGone   = errors.New("names an entity that is gone")
)

// parse turns the given parameters into a record, and checks their types and ranges.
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
		if err := c.set(params, f, value); err != nil {
			return ecs.Record{}, err
		}
	}
	return params, nil
}

// set stores one parameter, and then checks its range.
func (c *definedCommand) set(params ecs.Record, f *ecs.Field, value any) error {
	if f.Kind == ecs.Ref {
		value = idsAsEntities(value)
	}
	if err := params.Set(f, value); err != nil {
		return err
	}
	if err := c.checks[f.Index()].allows(params.Get(f)); err != nil {
		return fmt.Errorf("parameter %q %w", f.Name, err)
	}
	return nil
}

// idsAsEntities converts whole numbers, alone or in a list, to entities, so that JSON can name an entity by its id.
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

// An entityCheck returns why the sender of a command may not name an entity.
type entityCheck func(e ecs.Entity, mustOwn bool) error

// checkEntities applies mayName to each entity in the parameters.
func (c *definedCommand) checkEntities(params ecs.Record, mayName entityCheck) error {
	for i, f := range c.Params.Fields() {
		for _, e := range entitiesIn(params, f) {
			if e == ecs.None && c.checks[i].Optional {
				continue
			}
			if err := mayName(e, c.checks[i].Owned); err != nil {
				return fmt.Errorf("parameter %q %w", f.Name, err)
			}
		}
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

// fieldsOf returns the values of a record by the names of its fields.
func fieldsOf(params ecs.Record) ecs.Fields {
	fields := ecs.Fields{}
	for _, f := range params.Schema().Fields() {
		fields[f.Name] = params.Get(f)
	}
	return fields
}
