package compiler

import "slices"

// A segment is a run of steps that is entered only at its start. It is left at its end, or through an exit.
type segment struct {
	steps       []step
	test        step
	taken, next *segment // taken is set if the segment ends with the test, and follows if the test holds

	dominator *segment // the last segment that every row passes before this one
	depth     int      // the number of dominators
	placed    bool
	start     int32
}

func newSegment(dominator *segment) *segment {
	return &segment{dominator: dominator, depth: dominator.depth + 1}
}

// commonDominator returns the last segment that the rows of both a and b have passed.
func commonDominator(a, b *segment) *segment {
	for a != b {
		if a.depth < b.depth {
			a, b = b, a
		}
		a = a.dominator
	}
	return a
}

func (s *segment) isEmpty() bool { return len(s.steps) == 0 && s.taken == nil && s.next != nil }

// skipEmpty returns the first segment from s on that does something.
func (s *segment) skipEmpty() *segment {
	for s != nil && s.isEmpty() {
		s = s.next
	}
	return s
}

// dropUnused removes the steps whose results nothing needs.
func (p *program) dropUnused(segments []*segment) {
	used, grown := make([]bool, len(p.registers)), true
	use := func(r register) { grown, used[r] = grown || !used[r], true }
	isUnused := func(s step) bool { return s.op.onlyGives() && !used[s.out] }
	for grown {
		grown = false
		for _, g := range slices.Backward(segments) {
			g.test.reads(use)
			for _, s := range slices.Backward(g.steps) {
				if !isUnused(s) {
					s.reads(use)
				}
			}
		}
	}
	for _, g := range segments {
		g.steps = slices.DeleteFunc(g.steps, isUnused)
	}
}

// layOut makes the program's code of segments. Only a loop may lead to an earlier segment, and the last segment
// must be the one that returns.
func (p *program) layOut(segments []*segment) {
	if p.dropUnused(segments); p.ordered {
		p.coalesce(segments)
	}
	segments = slices.DeleteFunc(segments, (*segment).isEmpty)
	targets := map[int]*segment{}
	jump := func(s step, to *segment) {
		targets[len(p.code)], p.code = to, append(p.code, &s)
	}
	for i, g := range segments {
		g.start, p.finish = int32(len(p.code)), len(p.code)
		for n := range g.steps {
			p.code = append(p.code, &g.steps[n])
		}
		if g.next == nil {
			continue
		}
		following, next, taken := segments[i+1], g.next.skipEmpty(), g.taken.skipEmpty()
		if taken != nil {
			if g.test.when = taken != following; !g.test.when {
				next, taken = taken, next
			}
			jump(g.test, taken)
		}
		if next != following {
			jump(step{op: opJump}, next)
		}
	}
	for pc := range p.code {
		if to := targets[pc]; to != nil {
			p.code[pc].target = to.start
		} else if p.code[pc].op.mayJump() {
			p.code[pc].target += int32(len(p.code))
		}
	}
	for n := range p.exits {
		p.code = append(p.code, &step{op: opExit, n: int32(n)})
	}
}
