package roomtest

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/wire/roomname"
	"github.com/tickwire/tickwire/systems"
	"github.com/tickwire/tickwire/systems/outbox"
)

// main is the name of the first room, and of its kind.
const main = "main"

// Spec says which room to start. The zero value works.
type Spec struct {
	Name    string // by default the kind's name, with a number if that is taken
	Kind    string // default "main"
	Options ecs.Fields
	Seed    uint64
	Listed  bool
	Created bool // the room starts out as one that Room.CreateRoom has started
}

// A Service answers the calls to a service. An error fails the tick that made the call.
type Service func(outbox.Call) (status int, body []byte, err error)

// Server holds a test's rooms, and what a database would hold for them. It is not safe for concurrent use.
type Server struct {
	newRoom           func(Spec, outbox.Nonce) (*systems.Room, error)
	playersStartRooms bool

	rooms    []*Room // all that have started, in order
	services map[string]Service
	profiles map[string][]byte // by account
	bans     map[string]outbox.Ban
	boards   map[string]*board
	holds    int
	fault    error // the first failure that has not been returned yet
}

// NewServer is for package tickwire. playersStartRooms says whether a move to an unused name starts that room.
func NewServer(playersStartRooms bool, newRoom func(Spec, outbox.Nonce) (*systems.Room, error)) *Server {
	return &Server{
		newRoom: newRoom, playersStartRooms: playersStartRooms,
		services: map[string]Service{}, profiles: map[string][]byte{}, bans: map[string]outbox.Ban{}, boards: map[string]*board{},
	}
}

// Start starts a room.
func (s *Server) Start(spec Spec) (*Room, error) {
	spec.Kind = cmp.Or(spec.Kind, main)
	switch {
	case spec.Name == "":
		spec.Name = spec.Kind
		for n := 2; s.Find(spec.Name) != nil; n++ {
			spec.Name = fmt.Sprintf("%.50s-%d", spec.Kind, n)
		}
	case !roomname.Valid(spec.Name):
		return nil, fmt.Errorf("%.80q is not a room's name, which is 1 to %d of a-z, 0-9, _ and -", spec.Name, roomname.MaxLength)
	case s.Find(spec.Name) != nil:
		return nil, fmt.Errorf("the room %q is running already", spec.Name)
	}
	spec.Listed = spec.Listed || spec.Name == main
	var nonce outbox.Nonce // Counting makes the names of created rooms the same in every run of a test.
	binary.LittleEndian.PutUint64(nonce[:], uint64(len(s.rooms)+1))
	started, err := s.newRoom(spec, nonce)
	if err != nil {
		return nil, err
	}
	room := newRoom(s, started)
	s.rooms = append(s.rooms, room)
	return room, nil
}

// Find returns the running room with this name, or nil.
func (s *Server) Find(name string) *Room {
	if i := slices.IndexFunc(s.rooms, func(r *Room) bool { return r.isRunning() && r.Config().Name == name }); i >= 0 {
		return s.rooms[i]
	}
	return nil
}

// Tick ticks each running room once, in the order in which they started.
func (s *Server) Tick() error {
	for _, room := range s.rooms {
		if room.isRunning() {
			if err := room.Tick(); err != nil {
				return err
			}
		}
	}
	return nil
}

// Service says who answers for a service. The reply runs in the tick after the call. Calls to any other service get
// the status 0, as on a server that has not been given that service.
func (s *Server) Service(name string, answer Service) { s.services[name] = answer }

// Close releases every room.
func (s *Server) Close() {
	for _, room := range s.rooms {
		room.Release()
	}
}

func (s *Server) fail(err error) { s.fault = cmp.Or(s.fault, err) }

// settle delivers what waits in a room, and returns the first failure since the last call.
func (s *Server) settle(room *Room) (fault error) {
	s.deliver(room)
	for _, board := range room.Outbox().Boards() {
		room.Outbox().SetStandings(board.Name, s.boards[board.Name].standings())
	}
	fault, s.fault = s.fault, nil
	return fault
}

// deliver empties a room's outbox. A move may lead back here, so each entry is removed before it takes effect.
func (s *Server) deliver(from *Room) {
	box := from.Outbox()
	if !from.isRunning() {
		box.Batch() // A closed room releases its accounts as it is saved.
	}
	for _, entry := range box.Entries() {
		if !box.Has(entry.Key) {
			continue
		}
		if call, isCall := entry.Action.(outbox.Call); isCall {
			status, body := s.call(call)
			box.Answer(entry.Key, status, body)
		} else {
			box.Done(entry.Key)
			s.apply(from, entry.Action)
		}
	}
}

func (s *Server) call(call outbox.Call) (status int, body []byte) {
	if answer := s.services[call.Service]; answer != nil {
		var err error
		status, body, err = answer(call)
		s.fail(err)
	}
	return status, body
}

func (s *Server) apply(from *Room, action outbox.Action) {
	switch action := action.(type) {
	case outbox.Create:
		_, err := s.Start(Spec{Name: action.Room, Kind: action.Kind, Options: action.Options, Seed: s.nextSeed(from), Created: true})
		s.fail(err)
	case outbox.Move:
		s.move(from, action)
	case outbox.Score:
		s.submit(action)
	case outbox.Ban:
		s.bans[action.Account] = action
		s.evict(action.Account, action.Refusal(), nil)
	case outbox.Release:
		if len(action.Profile) > 0 {
			s.profiles[action.Account] = action.Profile
		}
	}
}

// nextSeed returns the seed of a room that the game starts. It follows from the seed that the test has chosen.
func (s *Server) nextSeed(cause *Room) uint64 { return cause.Config().Seed + uint64(len(s.rooms)) }
