//go:build js && wasm

package main

import (
	"syscall/js"
	"time"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
)

// offerShown defines the functions that a page calls in order to draw and to steer.
func (s *session) offerShown() {
	s.defineWhileOpen("show", func([]js.Value) any {
		_ = s.client.Poll() // The error is final, so the next poll reports it.
		return bytesToPage(s.shownNews.Take(s.client.Shown()))
	})
	s.defineWhileOpen("drawn", func(args []js.Value) any {
		s.client.SetDrawn(args[0].Float())
		return nil
	})
	s.defineWhileOpen("confirmedId", func(args []js.Value) any {
		if !s.client.IsPredicted() {
			return args[0]
		}
		return float64(s.client.Shown().ConfirmedID(ecs.Entity(args[0].Float())))
	})
	s.defineWhileOpen("setInput", func(args []js.Value) any {
		axis := func(i int) float32 { return float32(args[i].Float()) }
		bits := func(i int) int32 { return int32(int64(args[i].Float())) }
		// The page has checked the values, so the only error is that the client has ended.
		_ = s.client.SetInput(components.AgentInput{MoveX: axis(0), MoveY: axis(1), Pitch: axis(2), Yaw: axis(3), Buttons: bits(4), Pressed: bits(5)})
		return nil
	})
	s.defineWhileOpen("stats", func([]js.Value) any {
		stats := s.client.Stats()
		return map[string]any{
			"roundTrip":  float64(s.client.RoundTrip()) / float64(time.Millisecond),
			"lateInputs": stats.LateInputs, "corrections": stats.Corrections,
		}
	})
}

// defineWhileOpen defines a function that returns undefined once the client is closing.
func (s *session) defineWhileOpen(name string, run func(args []js.Value) any) {
	s.define(name, func(args []js.Value) any {
		if s.isClosing {
			return js.Undefined()
		}
		return run(args)
	})
}
