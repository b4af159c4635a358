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
	// All modules share the main camera. What one has set lasts as long as it does.
	placedBy, sizedBy, hiddenBy *instance
}

func (c *camera) position() values.Vector3 { return values.Vector3{X: c.X, Y: c.Y, Z: c.Z} }

// axes returns the parts of a vector that point right and up on a plane.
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

// toViewport gives z as 1, since scripts take a positive z to mean in front of the camera.
func (c *camera) toViewport(plane string, place values.Vector3) values.Vector3 {
	offset := values.Vector3{X: place.X - c.X, Y: place.Y - c.Y, Z: place.Z - c.Z}
	right, up := axes(plane, &offset)
	width, height := c.span()
	return values.Vector3{X: 0.5 + *right/width, Y: 0.5 + *up/height, Z: 1}
}

// toWorld returns a place on the plane.
func (c *camera) toWorld(plane string, point values.Vector2) (place values.Vector3) {
	middle := c.position()
	middleRight, middleUp := axes(plane, &middle)
	right, up := axes(plane, &place)
	width, height := c.span()
	*right, *up = *middleRight+(point.X-0.5)*width, *middleUp+(point.Y-0.5)*height
	return place
}

// track moves the camera over what it follows, and leaves it where it is if that is out of sight.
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
			*right = clamp(n, -far, far)
		} else if ok && f.Name == plane[1:] {
			*up = clamp(n, -far, far)
		}
	}
	c.X, c.Y, c.Z = place.X, place.Y, place.Z
}

// release takes back what a module has set.
func (c *camera) release(in *instance) {
	if c.placedBy == in {
		c.placedBy, c.follow = nil, ecs.None
	}
	if c.sizedBy == in {
		c.sizedBy = nil
	}
	if c.hiddenBy == in {
		c.hiddenBy, c.Active = nil, true
	}
}

// aimCameras runs before the scripts of a frame.
func (r *Runner) aimCameras() {
	width, height := r.host.ScreenSize()
	r.screen = Rect{Width: pixel(max(width, 1)), Height: pixel(max(height, 1))}
	main := &r.camera
	main.Width, main.Height = max(int(r.screen.Width), 1), max(int(r.screen.Height), 1)
	x, y, z, size := r.host.View()
	if main.placedBy == nil {
		main.X, main.Y, main.Z = x, y, z
	}
	if main.sizedBy == nil {
		main.Size = clamp(size, minCameraSize, far)
	}
	main.track(r.game.World(), r.plane)
	for in := range r.running() {
		for _, c := range in.cameras {
			c.track(r.game.World(), r.plane)
		}
	}
}
