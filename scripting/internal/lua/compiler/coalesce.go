package compiler

import "slices"

// A registerSet has a bit for each register of a program.
type registerSet []uint64

func (s registerSet) add(r register)    { s[r/64] |= 1 << (r % 64) }
func (s registerSet) remove(r register) { s[r/64] &^= 1 << (r % 64) }

func (s registerSet) addAll(other registerSet) {
	for w, word := range other {
		s[w] |= word
	}
}

func (s registerSet) overlaps(other registerSet) bool {
	for w, word := range other {
		if s[w]&word != 0 {
			return true
		}
	}
	return false
}

// A group is some registers that become one.
type group struct {
	name     register
	members  registerSet
	conflict registerSet // the registers that are still needed where a member is set
	joined   *group      // the group that this one has become part of, or nil
}

func (g *group) root() *group {
	for g != nil && g.joined != nil {
		g = g.joined
	}
	return g
}

// coalesce removes most moves, by letting both registers of a move be one wherever their values are never needed at
// the same time. Moves would otherwise be a third of a typical loop's steps. The block machine cannot run the result.
func (p *program) coalesce(segments []*segment) {
	groups, moves := p.groupMoves(segments)
	p.findConflicts(segments, groups)
	for _, s := range slices.Backward(moves) {
		a, b := groups[s.out].root(), groups[s.a].root()
		if a != nil && b != nil && a != b && !a.conflict.overlaps(b.members) && !b.conflict.overlaps(a.members) {
			a.members.addAll(b.members)
			a.conflict.addAll(b.conflict)
			b.joined = a
		}
	}
	rename := func(registers ...*register) {
		for _, r := range registers {
			if g := groups[*r].root(); g != nil {
				*r = g.name
			}
		}
	}
	for _, g := range segments {
		rename(&g.test.a, &g.test.b)
		for i := range g.steps {
			s := &g.steps[i]
			rename(&s.out, &s.a, &s.b)
			for n := 0; s.native != nil && n < len(s.native.arguments); n++ {
				rename(&s.native.arguments[n])
			}
		}
		g.steps = slices.DeleteFunc(g.steps, func(s step) bool { return s.op == opMove && s.out == s.a })
	}
}

func (p *program) newSet() registerSet { return make(registerSet, len(p.registers)/64+1) }

// groupMoves returns the moves, and a group for each of their registers that may be renamed.
func (p *program) groupMoves(segments []*segment) (groups []*group, moves []step) {
	groups = make([]*group, len(p.registers))
	pinned := map[register]bool{} // The results of a native must stay next to each other.
	for _, g := range segments {
		for _, s := range g.steps {
			for r := s.out; s.results() > 1 && r < s.out+s.results(); r++ {
				pinned[r] = true
			}
			if s.op == opMove {
				moves = append(moves, s)
			}
		}
	}
	for _, s := range moves {
		for _, r := range []register{s.out, s.a} {
			if groups[r] == nil && !p.uniform[r] && !pinned[r] {
				groups[r] = &group{name: r, members: p.newSet(), conflict: p.newSet()}
				groups[r].members.add(r)
			}
		}
	}
	return groups, moves
}

// findConflicts works backwards to find which registers are needed at each step, until loops add no more.
func (p *program) findConflicts(segments []*segment, groups []*group) {
	neededAt := map[*segment]registerSet{}
	for grown := true; grown; {
		grown = false
		for _, g := range slices.Backward(segments) {
			needed := p.newSet()
			needed.addAll(neededAt[g.next.skipEmpty()])
			needed.addAll(neededAt[g.taken.skipEmpty()])
			g.test.reads(needed.add)
			for _, s := range slices.Backward(g.steps) {
				if s.op == opMove { // Both registers hold the same value from here on.
					needed.remove(s.a)
				}
				for r := s.out; r < s.out+s.results(); r++ {
					if needed.remove(r); groups[r] != nil {
						groups[r].conflict.addAll(needed)
					}
				}
				s.reads(needed.add)
			}
			grown, neededAt[g] = grown || !slices.Equal(needed, neededAt[g]), needed
		}
	}
}
