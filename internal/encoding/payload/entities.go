package payload

import "github.com/tickwire/tickwire/ecs"

// AppendEntities appends the entities that a payload value names, in no fixed order.
func AppendEntities(dst []ecs.Entity, value any) []ecs.Entity {
	switch value := value.(type) {
	case ecs.Entity:
		dst = append(dst, value)
	case []any:
		for _, item := range value {
			dst = AppendEntities(dst, item)
		}
	case map[string]any:
		for _, item := range value {
			dst = AppendEntities(dst, item)
		}
	case map[any]any:
		for _, item := range value {
			dst = AppendEntities(dst, item)
		}
	}
	return dst
}

// Mask returns a copy of a payload value with nil for each entity that is not kept.
func Mask(value any, keep func(ecs.Entity) bool) any {
	return MapEntities(value, func(e ecs.Entity) ecs.Entity {
		if keep(e) {
			return e
		}
		return ecs.None
	})
}

// MapEntities returns a copy of a payload value with each entity replaced. None becomes nil.
func MapEntities(value any, replace func(ecs.Entity) ecs.Entity) any {
	switch value := value.(type) {
	case ecs.Entity:
		if e := replace(value); e != ecs.None {
			return e
		}
		return nil
	case []any:
		list := make([]any, len(value))
		for i, item := range value {
			list[i] = MapEntities(item, replace)
		}
		return list
	case map[string]any:
		return mapEntitiesIn(value, replace)
	case map[any]any:
		return mapEntitiesIn(value, replace)
	}
	return value
}

func mapEntitiesIn[K comparable](table map[K]any, replace func(ecs.Entity) ecs.Entity) map[K]any {
	mapped := make(map[K]any, len(table))
	for key, item := range table {
		mapped[key] = MapEntities(item, replace)
	}
	return mapped
}
