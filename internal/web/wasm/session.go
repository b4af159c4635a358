//go:build js && wasm

package main

import (
	"errors"
	"fmt"
	"syscall/js"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/internal/encoding/payload"
	"github.com/tickwire/tickwire/internal/wire"
)

// A session implements local.Session on the page's JavaScript session.
type session struct {
	page js.Value // a Page of js/src/wasm.js
	link js.Value // a Link of js/src/sidecar.js

	submitted int
	waiting   map[int]func(code, reason string) // by the number given to submit; the code is empty for success
}

func newSession(page js.Value) *session {
	return &session{page: page, link: page.Get("link"), waiting: map[int]func(code, reason string){}}
}

func (s *session) SendCommand(name string, params map[string]any, done func(error)) error {
	copied, err := payload.Copy(params)
	if err != nil {
		return fmt.Errorf("command %q: %w", name, err)
	}
	return s.submit(wire.Command{Name: name, Params: copied.(map[string]any)}.Append(nil), func(code, reason string) {
		switch {
		case done == nil:
		case code == "":
			done(nil)
		default:
			done(errors.New(reason))
		}
	})
}

func (s *session) SendMessage(topic string, data any, refused func(reason string)) error {
	data, err := payload.Copy(data)
	if err != nil {
		return err
	}
	return s.submit(wire.Message{Topic: topic, Data: data}.Append(nil), func(code, reason string) {
		if code == "refused" {
			refused(reason)
		}
	})
}

// submit has the page number and send a frame whose sequence number is 0, and so takes one byte.
func (s *session) submit(frame []byte, done func(code, reason string)) error {
	s.submitted++
	if fault := s.page.Call("submit", s.submitted, frame[0], bytesToPage(frame[2:])).String(); fault != "" {
		return errors.New(fault)
	}
	s.waiting[s.submitted] = done
	return nil
}

// settle takes the outcome of what was submitted.
func (s *session) settle(args []js.Value) {
	done := s.waiting[args[0].Int()]
	delete(s.waiting, args[0].Int())
	if args[1].IsUndefined() {
		done("", "")
	} else {
		done(args[1].String(), args[2].String())
	}
}

func (s *session) SetInput(input components.AgentInput) error {
	in, err := wire.CheckInput(input)
	if err != nil {
		return fmt.Errorf("input: %w", err)
	}
	fields := map[string]any{"moveX": in.MoveX, "moveY": in.MoveY, "pitch": in.Pitch, "yaw": in.Yaw, "buttons": in.Buttons, "pressed": in.Pressed}
	if fault := s.page.Call("setInput", fields).String(); fault != "" {
		return errors.New(fault)
	}
	return nil
}

func (s *session) SendStamp(tick uint64) { s.link.Call("sendStamp", float64(tick)) }

func (s *session) SendCorrections(report wire.Corrections) {
	s.link.Call("sendFrame", bytesToPage(report.Append(nil)))
}

func (s *session) AskTiming() { s.link.Call("askTiming") }
