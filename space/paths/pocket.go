package paths

// A pocket is a part of a lattice that is closed all round. A search for a node in a pocket would cover all of the
// world outside before it gave up. So a long search also probes from the other end, and the pockets that either
// finds are numbered in the lattice, where they save later searches too.

const (
	firstBurst = 16   // the visits before a search first looks whether it is done
	maxBurst   = 512  // the most visits between two such looks
	probeAfter = 2048 // the visits after which a search starts its probe
	probeShare = 8    // the visits of a search for each one of its probe
)

// pocket returns the number of the pocket that holds the node, or 0 if none is known.
func (n node) pocket() uint32 {
	if n.chunk.pockets == nil {
		return 0
	}
	return n.chunk.pockets[n.slot()]
}

// markPocket numbers the nodes that a search has reached, if it has ended and they make up one pocket.
func (f *field) markPocket() {
	if !f.ended() || f.leaked || len(f.doors) != 1 || f.doors[0].pocket() != 0 {
		return
	}
	f.lattice.pockets++
	for _, p := range f.pages {
		if p.chunk.pockets == nil {
			p.chunk.pockets = new([chunkCells]uint32)
		}
		for slot, value := range &p.values {
			if value != unreached {
				p.chunk.pockets[slot] = f.lattice.pockets
			}
		}
	}
}

// cutOff reports whether the pockets that are known so far part a node from all the field's doors.
func (f *field) cutOff(n node) bool {
	for _, door := range f.doors {
		if door.pocket() == n.pocket() {
			return false
		}
	}
	return true
}

// knows reports whether the search has already settled a spot, and found a way from it.
func (f *field) knows(s spot) bool { return f.rankOf(s) < f.queue.rank && s.isReached() }

// settle searches until it knows whether a way leads from a spot to the goal, and reports that. The way is then the
// same one whatever the field was asked before, because every node on any shortest way has been visited.
func (f *field) settle(s spot) bool {
	defer f.markPocket()
	return s.page != nil && f.searchFor(s, 0) && s.isReached()
}

// find is like settle, but stops at the first shortest way, which is much sooner on open ground. That way depends
// on what the field was asked before.
func (f *field) find(s spot) bool {
	found := s.page != nil && f.searchFor(s, 1) && s.isReached()
	if !found {
		f.markPocket()
	}
	return found
}

// searchFor searches until a spot's rank is below the search's own plus slack, or until the search ends. It reports
// false if it has stopped because the spot is cut off.
func (f *field) searchFor(s spot, slack uint32) bool {
	n, visits := s.node(), 0
	var probe *field
	for burst := firstBurst; !f.ended() && f.rankOf(s) >= f.queue.rank+slack; burst = min(2*burst, maxBurst) {
		if f.cutOff(n) {
			return false
		}
		f.search(burst)
		if visits += burst; visits >= probeAfter && n.pocket() == 0 {
			if probe == nil {
				probe = f.pool.newField(f.lattice, []node{n}, f.window, n.cell)
				defer f.pool.free(probe)
			}
			probe.search(burst / probeShare)
			probe.markPocket()
		}
	}
	return true
}
