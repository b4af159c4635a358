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

// An upload tracks the compilation of an instance's source.
type upload struct {
	modmsg.Start
	compiled chan compiled // nil until compiling starts; a seat may start one compilation a second
	cancel   context.CancelFunc
	chunk    *vm.Chunk
}

type compiled struct {
	chunk    *vm.Chunk
	settings map[string]any
	err      error
}

// upload accepts a server.lua. An upload that comes within a second of the previous upload waits
// instead of being refused, so that an author who saves twice gets the second version.
func (s *seat) upload(m modmsg.Start) {
	config := s.supervisor.config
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

// startNumber finds the instance number in a malformed Start message, such as a message whose source is too
// long. The number is needed for the refusal, because the client is waiting for an answer.
func startNumber(topic string, data any) (number uint32, isStart bool) {
	startTopic, _ := modmsg.Encode(modmsg.Start{})
	if fields, _ := data.([]any); topic == startTopic && len(fields) > 0 {
		n, isNumber := fields[0].(float64)
		return uint32(n), isNumber && float64(uint32(n)) == n
	}
	return 0, false
}

func (s *seat) advanceUpload() {
	in, room := s.starting, s.supervisor.room
	if in == nil || in.chunk != nil {
		return
	}
	if in.compiled == nil {
		if tick := room.Now().Number; tick >= s.uploadAt {
			s.uploadAt = tick + uint64(room.Config().TickRate)
			s.supervisor.compile(&in.upload)
		}
		return
	}
	select {
	case outcome := <-in.compiled:
		if outcome.err != nil {
			in.fail(outcome.err.Error())
			return
		}
		// The instance is the last in line for a turn.
		in.chunk, in.Config, in.turn = outcome.chunk, outcome.settings, s.supervisor.turns.count
	default:
	}
}

// compile does all the work that grows with the size of the source, on another goroutine.
func (sv *Supervisor) compile(u *upload) {
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan compiled, 1)
	name, text, settings := u.Name, u.Source, u.Config
	listed, policy, pool := sv.catalog.listed, sv.config.Uploads, sv.config.Pool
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

// listedSettings checks a client's settings against the config.json of the game's module, because the game
// allows only values within the ranges in that file. If several of the game's modules have the same server.lua,
// the module with the given name is used, or else the first module.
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

// normalize removes differences that come from editors, and hashes the result. The result is what
// runs, so two sources with the same hash behave the same.
func normalize(text string) (source string, hash sourceHash) {
	source = textfile.Normalize([]byte(text))
	return source, sha256.Sum256([]byte(source))
}
