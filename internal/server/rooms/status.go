package rooms

import (
	"sync"
	"time"

	"github.com/tickwire/tickwire/systems"
)

// skipSlowRoomAfter is how long a room may go without finishing a tick, and still be
// offered to clients who would take any room.
const skipSlowRoomAfter = 3 * time.Second

// Info describes a running room, as its last tick left it.
type Info struct {
	Name       string `json:"name"`
	Kind       string `json:"kind"`
	Players    int    `json:"players"`
	MaxPlayers int    `json:"maxPlayers"`
	Open       bool   `json:"open"`
	Listed     bool   `json:"listed"`
	Tick       uint64 `json:"tick"`
	Paused     bool   `json:"paused,omitempty"`
}

type phase uint8

const (
	starting phase = iota
	running
	stopped
)

// A status is what a runner shows of its room to other goroutines. It is safe for concurrent use.
type status struct {
	mutex     sync.Mutex
	phase     phase
	info      Info
	updatedAt time.Time // when the runner was made, or has last ticked
	awaitsRun bool      // the room is the first "main", and may not tick until Set.Run is called
	reserved  int       // the seats of clients who were sent to the room, and have no answer yet
}

func (s *status) get() (Info, phase) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.info, s.phase
}

func (s *status) is(want phase) bool {
	_, phase := s.get()
	return phase == want
}

func (s *status) setRunning(room *systems.Room, paused, awaitsRun bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.phase, s.updatedAt, s.awaitsRun = running, time.Now(), awaitsRun
	s.info.Players, s.info.Open, s.info.Tick = room.Seated(), room.Joinable(), room.Now().Number
	s.info.Kind, s.info.MaxPlayers = room.Config().Kind, room.Config().MaxPlayers
	s.info.Paused, s.info.Listed = paused, room.Listed()
}

func (s *status) setStopped() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.phase = stopped
}

func (s *status) isStalled() bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.phase != stopped && !s.awaitsRun && time.Since(s.updatedAt) >= stalledAfter
}

// freeSeats returns how many clients who would take any room of a kind may be sent to this room.
func (s *status) freeSeats(kind string) int {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	isSlow := s.phase == running && time.Since(s.updatedAt) > skipSlowRoomAfter
	if s.phase == stopped || isSlow || s.info.Kind != kind || !s.info.Listed || !s.info.Open || s.info.Paused {
		return 0
	}
	return s.info.MaxPlayers - s.info.Players - s.reserved
}

// reserve takes seats out of freeSeats, or gives them back if seats is negative.
func (s *status) reserve(seats int) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.reserved += seats
}
