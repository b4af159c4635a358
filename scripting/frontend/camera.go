package frontend

import (
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting/internal/bind/values"
)

const (
	defaultCameraSize = 10
	defaultRenderSize = 256
)

type camera struct {
	Camera
	follow ecs.Entity
	// All modules share the main camera. These record which module made each setting, because the
	// setting ends when that module ends.
	placedBy, sizedBy, hiddenBy *cameras
}

func (c *camera) position() values.Vector3 { return values.Vector3{X: c.X, Y: c.Y, Z: c.Z} }

// axes returns pointers to the two coordinates of v that run right and up on the screen, for the plane "xy" or "xz".
func axes(plane string, v *values.Vector3) (right, up *float64) {
	if plane == "xz" {
		return &v.X, &v.Z
	}
	return &v.X, &v.Y
}

// span returns how much of the world the camera sees.
func (c *camera) span() (width, height float64) {
	return 2 * c.Size * float64(c.Width) / float64(c.Height), 2 * c.Size
}

// toViewport returns where a position appears in the picture. Its z is 1, since scripts take a
// positive z to mean in front of the camera.
func (c *camera) toViewport(plane string, place values.Vector3) values.Vector3 {
	offset := values.Vector3{X: place.X - c.X, Y: place.Y - c.Y, Z: place.Z - c.Z}
	right, up := axes(plane, &offset)
	width, height := c.span()
	return values.Vector3{X: 0.5 + *right/width, Y: 0.5 + *up/height, Z: 1}
}

// toWorld returns the position on the plane that appears at a point of the picture.
func (c *camera) toWorld(plane string, point values.Vector2) (place values.Vector3) {
	middle := c.position()
	middleRight, middleUp := axes(plane, &middle)
	right, up := axes(plane, &place)
	width, height := c.span()
	*right, *up = *middleRight+(point.X-0.5)*width, *middleUp+(point.Y-0.5)*height
	return place
}

// track moves the camera over the entity that it follows. If that entity is out of sight, the
// camera stays where it is.
func (c *camera) track(world *ecs.World, plane string) {
	if c.follow == ecs.None || !world.Alive(c.follow) {
		return
	}
	component, err := world.Component("Position")
	if err != nil || !world.Has(c.follow, component) {
		return
	}
	record, place := world.Get(c.follow, component), c.position()
	right, up := axes(plane, &place)
	for _, f := range record.Schema().Fields() {
		if n, ok := record.Number(f); ok && f.Name == "x" {
			*right = clamp(n, -maxCoordinate, maxCoordinate)
		} else if ok && f.Name == plane[1:] {
			*up = clamp(n, -maxCoordinate, maxCoordinate)
		}
	}
	c.X, c.Y, c.Z = place.X, place.Y, place.Z
}

// release undoes the settings that one module has made.
func (c *camera) release(by *cameras) {
	if c.placedBy == by {
		c.placedBy, c.follow = nil, ecs.None
	}
	if c.sizedBy == by {
		c.sizedBy = nil
	}
	if c.hiddenBy == by {
		c.hiddenBy, c.Active = nil, true
	}
}
