package frontend

import (
	"bytes"
	"fmt"
	"image"
	_ "image/jpeg" // for DecodeConfig
	_ "image/png"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
	"github.com/tickwire/tickwire/scripting/ui"
)

const (
	// A small file can unfold into a huge picture, which a host would have to hold.
	maxTextureSide = 8192
	maxPixels      = 64 << 20 // of one module's textures together

	// Sounds past these are dropped.
	soundBurst      = 32
	soundsPerSecond = 100

	lookupCost = 50
)

type texture struct {
	id            MediaID
	path          string
	width, height int
	camera        *camera // whose picture it is, or nil
}

type sound struct{ id MediaID }

// media holds the files that an instance has asked for, by their paths in lower case.
type media struct {
	textures, sounds map[string]lua.LValue
	ids              []MediaID
	pixels           int
	plays            allowance
}

func (in *instance) texturesClass() api.Class {
	return api.Class{Name: "Textures", Doc: "The module's images.", Global: true, Members: []api.Member{
		{Name: "GetTexture", Signature: "(path: string): Texture?", Doc: "A png or jpg in images/, or nil if it is missing.", Run: func(L *lua.LState) int {
			vm.Charge(L, lookupCost)
			object, err := in.texture(L.CheckString(2))
			api.Check(L, err)
			return api.Result(L, object)
		}},
	}}
}

func textureClass() api.Class {
	return api.Class{Name: "Texture", Doc: "An image, or a camera's picture.", Members: []api.Member{
		{Name: "width", Signature: "integer", Doc: "In pixels.", Run: func(L *lua.LState) int { return api.Number(L, api.Self[texture](L).size().X) }},
		{Name: "height", Signature: "integer", Doc: "In pixels.", Run: func(L *lua.LState) int { return api.Number(L, api.Self[texture](L).size().Y) }},
	}}
}

func (t *texture) size() image.Point {
	if t.camera != nil {
		return image.Pt(t.camera.Width, t.camera.Height)
	}
	return image.Pt(t.width, t.height)
}

func (in *instance) soundsClass() api.Class {
	return api.Class{Name: "Sounds", Doc: "The module's sounds.", Global: true, Members: []api.Member{
		{Name: "GetSound", Signature: "(file: string): Sound?", Doc: "A wav, mp3 or ogg in sounds/, or nil if it is missing.", Run: in.getSound},
		{Name: "PlaySound", Signature: "(sound: Sound, position: Vector3, volume?: number)", Doc: "Plays a sound at a place in the world.", Run: func(L *lua.LState) int {
			at := placeAt(L, 3)
			return in.play(L, Sound{Volume: float32(unit(float64(L.OptNumber(4, 1)))), Pitch: 1, Placed: true, X: float32(at.X), Y: float32(at.Y), Z: float32(at.Z)})
		}},
		{Name: "PlaySound2D", Signature: "(sound: Sound, volume?: number, pitch?: number)", Doc: "Plays a sound. The volume is from 0 to 1, the pitch from 0.1 to 4.", Run: func(L *lua.LState) int {
			return in.play(L, Sound{Volume: float32(unit(float64(L.OptNumber(3, 1)))), Pitch: float32(clamp(float64(L.OptNumber(4, 1)), 0.1, 4))})
		}},
	}}
}

func soundClass() api.Class { return api.Class{Name: "Sound", Doc: "What Sounds plays."} }

// texture returns one Lua value for a file, however it is named.
func (in *instance) texture(name string) (lua.LValue, error) {
	file, data := in.module.Image(name)
	if file == "" {
		return lua.LNil, nil
	}
	if known := in.media.textures[file]; known != nil {
		return known, nil
	}
	size, _, err := image.DecodeConfig(bytes.NewReader(data))
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s is not a png or a jpg: %w", file, err)
	case max(size.Width, size.Height) > maxTextureSide:
		return nil, fmt.Errorf("%s is %d by %d pixels; the limit is %d a side", file, size.Width, size.Height, maxTextureSide)
	case in.media.pixels+size.Width*size.Height > maxPixels:
		return nil, fmt.Errorf("%s would take the module's textures past %d pixels", file, maxPixels)
	}
	in.media.pixels += size.Width * size.Height
	in.media.textures[file] = in.object("Texture", &texture{id: in.addMedia(file, data), path: file, width: size.Width, height: size.Height})
	return in.media.textures[file], nil
}

func (in *instance) getSound(L *lua.LState) int {
	vm.Charge(L, lookupCost)
	file, data := in.module.Sound(L.CheckString(2))
	if file == "" {
		return api.Result(L, lua.LNil)
	}
	if in.media.sounds[file] == nil {
		in.media.sounds[file] = in.object("Sound", &sound{in.addMedia(file, data)})
	}
	return api.Result(L, in.media.sounds[file])
}

func (in *instance) play(L *lua.LState, s Sound) int {
	s.Media = objectAt[sound](L, 2, "Sound").id
	if !in.isTrial && in.media.plays.take(in.runner.now, soundBurst, soundsPerSecond) {
		in.runner.host.Play(s)
	}
	return 0
}

func (in *instance) addMedia(name string, data []byte) MediaID {
	id := in.runner.newMedia()
	if !in.isTrial {
		in.runner.host.AddMedia(id, name, data)
		in.media.ids = append(in.media.ids, id)
	}
	return id
}

func uiTexture(value lua.LValue) (ui.Texture, bool) {
	switch t := api.Held[texture](value); {
	case t == nil:
		return ui.Texture{}, false
	case t.camera != nil:
		return ui.Texture{Camera: int(t.id)}, true
	default:
		return ui.Texture{Path: t.path}, true
	}
}

func (in *instance) mediaOf(t ui.Texture) MediaID {
	if t.Path == "" || in.closed {
		return MediaID(t.Camera)
	}
	if object, err := in.texture(t.Path); err == nil && object != lua.LNil {
		return api.Held[texture](object).id
	}
	return 0
}
