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
	switch value := value.(type) {
	case ecs.Entity:
		if !keep(value) {
			return nil
		}
	case []any:
		list := make([]any, len(value))
		for i, item := range value {
			list[i] = Mask(item, keep)
		}
		return list
	case map[string]any:
		return maskMap(value, keep)
	case map[any]any:
		return maskMap(value, keep)
	}
	return value
}

func maskMap[K comparable](table map[K]any, keep func(ecs.Entity) bool) map[K]any {
	masked := make(map[K]any, len(table))
	for key, item := range table {
		masked[key] = Mask(item, keep)
	}
	return masked
}
