package frontend

import (
	"bytes"
	"fmt"
	"image"
	_ "image/jpeg" // for DecodeConfig
	_ "image/png"

	lua "github.com/yuin/gopher-lua"
	"golang.org/x/time/rate"

	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
	"github.com/tickwire/tickwire/scripting/ui"
)

const (
	// These limit the size of textures, because a small file can decode to a huge picture, which a host would
	// have to hold in memory.
	maxTextureSide = 8192
	maxPixels      = 64 << 20 // the pixels of all of one module's textures together

	// Sounds beyond this rate are dropped.
	soundBurst      = 32
	soundsPerSecond = 100

	lookupCost = 50
)

type texture struct {
	id            MediaID
	path          string
	width, height int
	camera        *camera // the camera whose picture this is, or nil
}

type sound struct{ id MediaID }

// media holds the files that an instance has asked for, by their paths in lower case.
type media struct {
	*environment
	textures, sounds map[string]lua.LValue
	ids              []MediaID
	pixels           int
	plays            *rate.Limiter
}

func (m *media) texturesClass() api.Class {
	return api.Class{Name: "Textures", Doc: "The module's images.", Global: true, Members: []api.Member{
		{Name: "GetTexture", Signature: "(path: string): Texture?", Doc: "A png or jpg in images/, or nil if it is missing.", Run: func(L *lua.LState) int {
			vm.Charge(L, lookupCost)
			object, err := m.texture(L.CheckString(2))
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

func (m *media) soundsClass() api.Class {
	return api.Class{Name: "Sounds", Doc: "The module's sounds.", Global: true, Members: []api.Member{
		{Name: "GetSound", Signature: "(file: string): Sound?", Doc: "A wav, mp3 or ogg in sounds/, or nil if it is missing.", Run: m.getSound},
		{Name: "PlaySound", Signature: "(sound: Sound, position: Vector3, volume?: number)", Doc: "Plays a sound at a place in the world.", Run: func(L *lua.LState) int {
			at := placeAt(L, 3)
			return m.play(L, Sound{Volume: float32(unit(float64(L.OptNumber(4, 1)))), Pitch: 1, Placed: true, X: float32(at.X), Y: float32(at.Y), Z: float32(at.Z)})
		}},
		{Name: "PlaySound2D", Signature: "(sound: Sound, volume?: number, pitch?: number)", Doc: "Plays a sound. The volume is from 0 to 1, the pitch from 0.1 to 4.", Run: func(L *lua.LState) int {
			return m.play(L, Sound{Volume: float32(unit(float64(L.OptNumber(3, 1)))), Pitch: float32(clamp(float64(L.OptNumber(4, 1)), 0.1, 4))})
		}},
	}}
}

func soundClass() api.Class { return api.Class{Name: "Sound", Doc: "What Sounds plays."} }

// texture returns the Lua object of an image file. Every name that refers to the same file gives the same object.
func (m *media) texture(name string) (lua.LValue, error) {
	file, data := m.module.Image(name)
	if file == "" {
		return lua.LNil, nil
	}
	if known := m.textures[file]; known != nil {
		return known, nil
	}
	size, _, err := image.DecodeConfig(bytes.NewReader(data))
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s is not a png or a jpg: %w", file, err)
	case max(size.Width, size.Height) > maxTextureSide:
		return nil, fmt.Errorf("%s is %d by %d pixels; the limit is %d a side", file, size.Width, size.Height, maxTextureSide)
	case m.pixels+size.Width*size.Height > maxPixels:
		return nil, fmt.Errorf("%s would take the module's textures past %d pixels", file, maxPixels)
	}
	m.pixels += size.Width * size.Height
	m.textures[file] = m.object("Texture", &texture{id: m.addMedia(file, data), path: file, width: size.Width, height: size.Height})
	return m.textures[file], nil
}

func (m *media) getSound(L *lua.LState) int {
	vm.Charge(L, lookupCost)
	file, data := m.module.Sound(L.CheckString(2))
	if file == "" {
		return api.Result(L, lua.LNil)
	}
	if m.sounds[file] == nil {
		m.sounds[file] = m.object("Sound", &sound{m.addMedia(file, data)})
	}
	return api.Result(L, m.sounds[file])
}

func (m *media) play(L *lua.LState, s Sound) int {
	s.Media = objectAt[sound](L, 2, "Sound").id
	if !m.isTrial && m.allow(m.plays) {
		m.host.Play(s)
	}
	return 0
}

func (m *media) addMedia(name string, data []byte) MediaID {
	id := m.newMedia()
	if !m.isTrial {
		m.host.AddMedia(id, name, data)
		m.ids = append(m.ids, id)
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

func (m *media) idOf(t ui.Texture) MediaID {
	if t.Path == "" || m.closed {
		return MediaID(t.Camera)
	}
	if object, err := m.texture(t.Path); err == nil && object != lua.LNil {
		return api.Held[texture](object).id
	}
	return 0
}
