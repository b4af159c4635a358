package ecsbind

import (
	"maps"
	"weak"

	"github.com/tickwire/tickwire/ecs"
)

// Cache maps entities to their Lua objects through weak pointers, so it holds only the objects that scripts
// still use. Go's garbage collector decides when an entry disappears, so nothing that a script can observe,
// including the charges against its budget, may depend on whether an entry is there.
type Cache[T any] struct {
	objects map[ecs.Entity]weak.Pointer[T]
	sweepAt int
}

// Find returns nil if the entity has no object.
func (c *Cache[T]) Find(e ecs.Entity) *T { return c.objects[e].Value() }

// Remove forgets an entity's object.
func (c *Cache[T]) Remove(e ecs.Entity) { delete(c.objects, e) }

// Add remembers an entity's object.
func (c *Cache[T]) Add(e ecs.Entity, object *T) {
	if c.objects == nil {
		c.objects = map[ecs.Entity]weak.Pointer[T]{}
	}
	if len(c.objects) >= c.sweepAt {
		maps.DeleteFunc(c.objects, func(_ ecs.Entity, p weak.Pointer[T]) bool { return p.Value() == nil })
		c.sweepAt = 2*len(c.objects) + 256
	}
	c.objects[e] = weak.Make(object)
}
