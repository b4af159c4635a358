package modscript

import (
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/bind/api"
)

// Clock holds the time of one step, which is a tick on the server or a frame on the client.
type Clock struct {
	Tick     uint64
	Seconds  float64 // how long the room has run; the timers of server.lua follow this
	Delta    float64 // the length of this tick or frame; the timers of main.lua add these up
	TickRate int
}

// A clock counts a script's steps, and holds the time of the current step.
type clock struct {
	Clock
	side api.Side
	read func() Clock

	step   uint64  // counts from 1; the world does not change during a step
	timers float64 // the current time for the script's timers, in seconds
}

func (c *clock) beginStep() {
	c.step++
	c.Clock = c.read()
	if c.side == api.Server {
		c.timers = c.Seconds
	}
}

// advanceTimers adds the frame's length to a client's timers. Script.Load does not call it, so loading adds no time.
func (c *clock) advanceTimers() {
	if c.side == api.Client {
		c.timers += c.Delta
	}
}

// stepName returns the word for a step in messages.
func (c *clock) stepName() string {
	if c.side == api.Client {
		return "frame"
	}
	return "tick"
}

func (c *clock) class() api.Class {
	return api.Class{Name: "Time", Doc: "The room's clock.", Global: true, Members: []api.Member{
		{Name: "Seconds", Signature: "number", Doc: "How long the room has run.", Run: func(L *lua.LState) int { return api.Number(L, c.Seconds) }},
		{Name: "Tick", Signature: "integer", Doc: "The room's tick.", Run: func(L *lua.LState) int { return api.Number(L, c.Tick) }},
		{Name: "Delta", Signature: "number", Doc: "The seconds of this tick or frame.", Run: func(L *lua.LState) int { return api.Number(L, c.Delta) }},
		{Name: "SecondsToTick", Signature: "(seconds: number): integer", Doc: "The nearest number of ticks.",
			Run: func(L *lua.LState) int { return api.Number(L, math.Round(float64(L.ToNumber(2))*float64(c.TickRate))) }},
		{Name: "TickToSeconds", Signature: "(ticks: number): number", Doc: "How long so many ticks take.",
			Run: func(L *lua.LState) int { return api.Number(L, float64(L.ToNumber(2))/float64(c.TickRate)) }},
	}}
}
