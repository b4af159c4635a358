package backend

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"github.com/tickwire/tickwire/internal/gamefiles/textfile"
	"github.com/tickwire/tickwire/internal/wire/modmsg"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
	"github.com/tickwire/tickwire/scripting/module"
)

var errNotListed = errors.New("this server runs only the server.lua of the game's own modules, and this one differs from all of them")

// An upload is an instance's way from its source to its first turn.
type upload struct {
	modmsg.Start
	compiled chan compiled // nil until the seat's second has passed
	cancel   context.CancelFunc
	chunk    *vm.Chunk
}

type compiled struct {
	chunk    *vm.Chunk
	settings map[string]any
	err      error
}

// upload takes a server.lua. One that comes within a second of the last waits, so
// that an author who saves twice gets the second version.
func (s *seat) upload(m modmsg.Start) {
	config := s.host.config
	if s.starting != nil {
		s.starting.fail("a later upload took its place before it had started; the server takes one a second")
	}
	switch {
	case config.Uploads == Off:
		s.send(modmsg.Refused{Instance: m.Instance, Reason: `this server runs no server.lua: uploads is "off"`})
	case !config.Pool.reserve():
		s.send(modmsg.Refused{Instance: m.Instance, Reason: "the server has no memory left for another server.lua; try again later"})
	default:
		s.starting = &instance{seat: s, upload: upload{Start: m}}
	}
}

// reject answers a message that does not parse.
func (s *seat) reject(topic string, data any, cause error) {
	if number, isStart := startNumber(topic, data); isStart {
		s.send(modmsg.Refused{Instance: number, Reason: cause.Error()})
	} else {
		s.print(fmt.Sprint("[server] ", cause))
	}
}

// startNumber finds the instance of a Start that is no good otherwise, such as one
// with too long a source: its client is waiting for an answer.
func startNumber(topic string, data any) (number uint32, isStart bool) {
	startTopic, _ := modmsg.Encode(modmsg.Start{})
	if fields, _ := data.([]any); topic == startTopic && len(fields) > 0 {
		n, isNumber := fields[0].(float64)
		return uint32(n), isNumber && float64(uint32(n)) == n
	}
	return 0, false
}

func (s *seat) advanceUpload() {
	in, room := s.starting, s.host.room
	if in == nil || in.chunk != nil {
		return
	}
	if in.compiled == nil {
		if tick := room.Now().Number; tick >= s.uploadAt {
			s.uploadAt = tick + uint64(room.Config().TickRate)
			s.host.compile(&in.upload)
		}
		return
	}
	select {
	case outcome := <-in.compiled:
		if outcome.err != nil {
			in.fail(outcome.err.Error())
			return
		}
		in.chunk, in.Config, in.turn = outcome.chunk, outcome.settings, s.host.turns // at the back of the line
	default:
	}
}

// compile does all that takes time in proportion to the source, off the tick.
func (h *Host) compile(u *upload) {
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan compiled, 1)
	name, text, settings := u.Name, u.Source, u.Config
	listed, policy, pool := h.catalog.listed, h.config.Uploads, h.config.Pool
	u.Source, u.compiled, u.cancel = "", done, cancel
	go func() {
		defer cancel()
		source, hash := normalize(text)
		outcome := compiled{settings: settings}
		if policy != Any {
			outcome.settings, outcome.err = listedSettings(listed[hash], name, settings)
		}
		if outcome.err == nil {
			outcome.chunk, outcome.err = pool.compile(ctx, hash, source)
		}
		done <- outcome
	}()
}

// listedSettings holds a client's values against the config.json of the game's
// module, whose author chose the ranges as part of what is allowed. Of several
// modules with one server.lua, that of the same name counts, or else the first.
func listedSettings(modules []*module.Module, name string, given map[string]any) (map[string]any, error) {
	if len(modules) == 0 {
		return nil, errNotListed
	}
	m := modules[max(slices.IndexFunc(modules, func(m *module.Module) bool { return m.Name == name }), 0)]
	values := m.DefaultConfig()
	for key := range values {
		if value, isGiven := given[key]; isGiven {
			values[key] = value
		}
	}
	return m.CheckConfig(values)
}

// normalize removes what editors add. Its result is what runs, so two sources with
// one hash mean the same.
func normalize(text string) (source string, hash sourceHash) {
	source = textfile.Normalize([]byte(text))
	return source, sha256.Sum256([]byte(source))
}
