package frontend

import (
	"math"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/bind/ecsbind"
	"github.com/tickwire/tickwire/scripting/internal/bind/values"
)

const (
	maxCameras    = 8 // for each module
	maxRenderSize = 2048
	minCameraSize = 1e-3
)

// cameras holds the cameras of one instance.
type cameras struct {
	*environment
	main       *camera // the device's main camera, or a copy of it in a trial
	mainObject lua.LValue
	created    []*camera
}

// track moves the created cameras over the entities that they follow.
func (cs *cameras) track() {
	for _, c := range cs.created {
		c.track(cs.game.World(), cs.plane)
	}
}

// A cameraObject is a camera as a Lua object of one module.
type cameraObject struct {
	*camera
	output lua.LValue
	lens   lens
}

func (cs *cameras) class() api.Class {
	return api.Class{Name: "Cameras", Doc: "Views that look down on the game's plane.", Global: true, Members: []api.Member{
		{Name: "Main", Signature: "Camera", Doc: "The player's view, which all modules share.", Run: func(L *lua.LState) int {
			return api.Result(L, cs.mainObject)
		}},
		{Name: "CreateCamera", Signature: "(): Camera", Doc: "A new camera that draws into its OutputTexture.", Run: cs.create},
		{Name: "RemoveCamera", Signature: "(camera: Camera)", Doc: "Ends a camera that CreateCamera made.", Run: func(L *lua.LState) int {
			c := objectAt[cameraObject](L, 2, "Camera").camera
			if c == cs.main {
				api.Raisef(L, "Cameras.Main cannot be removed")
			}
			cs.created = slices.DeleteFunc(cs.created, func(other *camera) bool { return other == c })
			return 0
		}},
	}}
}

func (cs *cameras) create(L *lua.LState) int {
	if len(cs.created) == maxCameras {
		api.Raisef(L, "a module may have %d cameras; remove one first", maxCameras)
	}
	c := &camera{Camera: Camera{Size: defaultCameraSize, Width: defaultRenderSize, Height: defaultRenderSize, Active: true}}
	c.Output = cs.newMedia()
	cs.created = append(cs.created, c)
	return api.Result(L, cs.wrap(c))
}

func (cs *cameras) wrap(c *camera) lua.LValue {
	return cs.object("Camera", &cameraObject{camera: c, output: cs.object("Texture", &texture{id: c.Output, camera: c}), lens: defaultLens})
}

func (cs *cameras) cameraClass() api.Class {
	get := func(read func(*lua.LState, *cameraObject) lua.LValue) lua.LGFunction {
		return func(L *lua.LState) int { return api.Result(L, read(L, api.Self[cameraObject](L))) }
	}
	set := func(write func(*lua.LState, *camera)) lua.LGFunction {
		return func(L *lua.LState) int {
			write(L, api.Self[cameraObject](L).camera)
			return 0
		}
	}
	return api.Class{Name: "Camera", Doc: "A view that looks down on the game's plane.", Members: append([]api.Member{
		{Name: "Position", Signature: "Vector3", Doc: "The place in the middle of the view. Setting it ends Follow.",
			Run: get(func(L *lua.LState, c *cameraObject) lua.LValue { return values.New(L, c.position()) }), Set: set(cs.place)},
		{Name: "OrthographicSize", Signature: "number", Doc: "Half of the height that it sees, in the world's units.",
			Run: get(func(_ *lua.LState, c *cameraObject) lua.LValue { return lua.LNumber(c.Size) }), Set: set(cs.resize)},
		{Name: "Follow", Signature: "Entity?", Doc: "The entity that it stays over.",
			Run: get(func(_ *lua.LState, c *cameraObject) lua.LValue { return cs.script.World.Entity(c.follow) }), Set: set(cs.follow)},
		{Name: "OutputTexture", Signature: "Texture", Doc: "Its picture.",
			Run: get(func(_ *lua.LState, c *cameraObject) lua.LValue { return c.output })},
		{Name: "SetActive", Signature: "(active: boolean)", Doc: "Starts or stops its drawing.",
			Run: set(func(L *lua.LState, c *camera) { c.Active, c.hiddenBy = L.CheckBool(2), cs })},
		{Name: "SetRenderSize", Signature: "(width: integer, height: integer)", Doc: "Sizes its picture, up to 2,048 pixels a side. Main has the screen's size.",
			Run: set(cs.setRenderSize)},
		{Name: "WorldToViewportPoint", Signature: "(position: Vector3): Vector3", Doc: "Where a place shows, from 0 to 1 from the bottom left. Its z is 1.",
			Run: get(func(L *lua.LState, c *cameraObject) lua.LValue {
				return values.New(L, c.toViewport(cs.plane, placeAt(L, 2)))
			})},
		{Name: "ViewportToWorldPoint", Signature: "(point: Vector2|Vector3): Vector3", Doc: "The place on the plane that shows at a point.",
			Run: get(func(L *lua.LState, c *cameraObject) lua.LValue {
				return values.New(L, c.toWorld(cs.plane, values.CheckPoint(L, 2)))
			})},
		{Name: "Aspect", Signature: "number", Doc: "The width of its picture over the height. Setting it changes the width, except Main's.",
			Run: get(func(_ *lua.LState, c *cameraObject) lua.LValue { return lua.LNumber(c.Width) / lua.LNumber(c.Height) }), Set: set(cs.setAspect)},
		{Name: "IsMainCamera", Signature: "boolean", Doc: "Whether it is Cameras.Main.",
			Run: get(func(_ *lua.LState, c *cameraObject) lua.LValue { return lua.LBool(c.camera == cs.main) })},
	}, cs.lensMembers()...)}
}

func (cs *cameras) place(L *lua.LState, c *camera) {
	place := placeAt(L, 3)
	c.X, c.Y, c.Z, c.follow, c.placedBy = place.X, place.Y, place.Z, ecs.None, cs
}

func (cs *cameras) resize(L *lua.LState, c *camera) {
	c.Size, c.sizedBy = clamp(float64(L.CheckNumber(3)), minCameraSize, maxCoordinate), cs
}

func (cs *cameras) follow(L *lua.LState, c *camera) {
	c.follow, c.placedBy = ecsbind.EntityOf(L.Get(3)), cs
	c.track(cs.game.World(), cs.plane)
}

func (cs *cameras) setRenderSize(L *lua.LState, c *camera) {
	if c != cs.main {
		c.Width = int(clamp(float64(L.CheckNumber(2)), 1, maxRenderSize))
		c.Height = int(clamp(float64(L.CheckNumber(3)), 1, maxRenderSize))
	}
}

func (cs *cameras) setAspect(L *lua.LState, c *camera) {
	if c != cs.main {
		c.Width = int(clamp(math.Round(float64(L.CheckNumber(3))*float64(c.Height)), 1, maxRenderSize))
	}
}
