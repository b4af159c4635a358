package systems

import "github.com/tickwire/tickwire/ecs"

// status says whether a room takes new players, can be found, and is about to end.
type status struct {
	sim         *Simulation
	locked      bool // SetOpen(false) keeps out the players who have no seat
	listed      bool
	closed      bool
	closeReason string
}

// SetOpen sets whether players without a seat may join. That covers new players, and players who have left and
// whom KeepPlayers has kept.
func (s *status) SetOpen(open bool) {
	mustNotBeFrozen(s.sim.world, "open or shut the room")
	ecs.Remember(s.sim.world.Journal(), &s.locked)
	s.locked = !open
}

// SetListed says whether strangers may find the room: in a server's public list, and by
// asking for any room. Whoever knows the room's name can join either way.
func (s *status) SetListed(listed bool) {
	mustNotBeFrozen(s.sim.world, "list or unlist the room")
	ecs.Remember(s.sim.world.Journal(), &s.listed)
	s.listed = listed
}

// Listed reports whether strangers may find the room.
func (s *status) Listed() bool { return s.listed }

// Close asks the code that ticks the room to end it after this tick, and to tell the players why.
func (s *status) Close(reason string) {
	mustNotBeFrozen(s.sim.world, "close the room")
	if !s.closed {
		s.closed, s.closeReason = true, reason
		s.sim.world.Journal().OnUndo(func() { s.closed, s.closeReason = false, "" })
	}
}

// Closed reports whether Close has been called, and with what reason.
func (s *status) Closed() (reason string, closed bool) { return s.closeReason, s.closed }
