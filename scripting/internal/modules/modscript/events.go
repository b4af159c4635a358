package modscript

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/encoding/payload"
)

func (h *Half) onEvent(L *lua.LState) int {
	name := checkName(L, "Events:On")
	s := h.Subscribe(L, L.ToFunction(3))
	s.event = name
	return h.listeners.add(L, s)
}

// Notify passes on an event that the game has sent to this player, about an entity
// or None. With Config.Sees, entities in the data that are not seen now become nil.
// The half keeps the data, and never changes it.
func (h *Half) Notify(name string, about ecs.Entity, data any) {
	if h.loaded && len(h.listeners) == 0 {
		return
	}
	b := measure(data)
	if b.entities > 0 && h.config.Sees != nil {
		data = payload.Mask(data, h.face.Exists)
	}
	h.post(waiting{weight: b.weight, run: func(L *lua.LState) {
		listeners := h.listeners.where(L, func(s *Subscription) bool { return s.event == name })
		h.round.callEach(listeners, func(L *lua.LState) int {
			return pushAll(L, []lua.LValue{h.face.Lua(L, data), h.face.Entity(about)})
		})
	}})
}
