package space

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/space/tiled"
)

// An objectSpawner spawns the objects of a map's file whose class names an asset.
type objectSpawner struct {
	world      *ecs.World
	plane      Plane
	components map[string]*ecs.Component
	spawned    []ecs.Entity
	byID       map[int]ecs.Entity // by the ID that Tiled has given the object
}

// spawnAll applies the properties only after the last spawn, since a property may refer to a later object.
func (s *objectSpawner) spawnAll(objects []tiled.Object) error {
	assets := map[string]*ecs.Template{}
	for _, asset := range s.world.Assets() {
		assets[asset.Name()] = asset
	}
	s.components = map[string]*ecs.Component{}
	for _, c := range s.world.Components() {
		if !c.Retired() {
			s.components[c.Name()] = c
		}
	}
	objects = slices.DeleteFunc(slices.Clone(objects), func(o tiled.Object) bool { return assets[o.Class] == nil })
	for _, o := range objects {
		if err := s.spawn(o, assets[o.Class]); err != nil {
			return fmt.Errorf("%s: %w", describeObject(o), err)
		}
	}
	for i, o := range objects {
		for _, name := range slices.Sorted(maps.Keys(o.Properties)) {
			if err := s.apply(s.spawned[i], name, o.Properties[name]); err != nil {
				return fmt.Errorf("%s: property %.100q: %w", describeObject(o), name, err)
			}
		}
	}
	return nil
}

func describeObject(o tiled.Object) string {
	if o.Name == "" {
		return fmt.Sprintf("object %d (%.100s)", o.ID, o.Class)
	}
	return fmt.Sprintf("object %d %.100q", o.ID, o.Name)
}

// spawn leaves the asset its own coordinate on the axis that is not in the plane.
func (s *objectSpawner) spawn(o tiled.Object, asset *ecs.Template) error {
	up := "y"
	if s.plane == XZ {
		up = "z"
	}
	position, err := ecs.NewMap[components.Position](s.world).Component().Patch(ecs.Fields{"x": o.X, up: o.Y})
	if err != nil {
		return err
	}
	e, err := s.world.Journal().Spawn(nil, asset, position)
	if err == nil {
		s.spawned, s.byID[o.ID] = append(s.spawned, e), e
	}
	return err
}

// apply applies a property such as Health.max, or a property Health of one of Tiled's classes. It passes over
// the game's other properties, but takes a name such as Helth.max for a mistake.
func (s *objectSpawner) apply(e ecs.Entity, property string, value any) error {
	name, field, dotted := strings.Cut(property, ".")
	c := s.components[name]
	members, nested := value.(map[string]any)
	switch initial, _ := utf8.DecodeRuneInString(name); {
	case c != nil && dotted:
		return s.override(e, c, ecs.Fields{field: value})
	case c != nil && nested:
		return s.override(e, c, maps.Clone(members))
	case dotted && unicode.IsUpper(initial):
		_, unknown := s.world.Component(name)
		return unknown
	}
	return nil
}

// override sets fields of an entity. A field of the type entity takes one of Tiled's references to an object.
func (s *objectSpawner) override(e ecs.Entity, c *ecs.Component, fields ecs.Fields) error {
	for _, f := range c.Schema().Fields() {
		if id, isNumber := fields[f.Name].(float64); isNumber && f.Kind == ecs.Ref {
			target := s.byID[int(id)]
			if target == ecs.None && id != 0 {
				return fmt.Errorf("%s.%s refers to object %v, which is not spawned from an asset", c.Name(), f.Name, id)
			}
			fields[f.Name] = target
		}
	}
	patch, err := c.Patch(fields)
	if err != nil {
		return err
	}
	return s.world.Journal().Add(e, patch)
}
