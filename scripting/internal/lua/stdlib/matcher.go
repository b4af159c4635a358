package stdlib

import (
	"strings"

	lua "github.com/yuin/gopher-lua"
)

const (
	// maxChoices limits the depth of backtracking: how many repetitions may be pending on Go's stack at once.
	maxChoices = 200
	noMatch    = -1
	// A matcher's steps are quicker than instructions, and are charged in batches.
	stepsPerOne, stepBatch = 4, 256
)

// A matcher tries one pattern on one subject. Each call has its own.
type matcher struct {
	c call
	*pattern
	subject string
	spans   [maxCaptures]struct{ from, to int }
	unpaid  int
}

func (m *matcher) spend(steps int) {
	if m.unpaid += steps; m.unpaid >= stepBatch {
		m.chargeSteps()
	}
}

func (m *matcher) chargeSteps() {
	due := m.unpaid / stepsPerOne
	m.unpaid %= stepsPerOne
	m.c.charge(due)
}

// search finds the first match at or after from that does not end at notEndingAt,
// which keeps an empty match from following straight after another match.
func (m *matcher) search(from, notEndingAt int, anchored bool) (start, end int) {
	for start = from; start <= len(m.subject) && (start == from || !anchored); start++ {
		if end = m.run(m.steps, start, 0); end != noMatch && end != notEndingAt {
			m.chargeSteps()
			return start, end
		}
	}
	m.chargeSteps()
	return noMatch, noMatch
}

func (m *matcher) accepts(set *byteSet, at int) bool {
	m.spend(1)
	return at < len(m.subject) && set.has(m.subject[at])
}

// run matches steps against the subject from the offset at, and returns the offset where the match ends, or
// noMatch.
func (m *matcher) run(steps []step, at, choices int) int {
	if choices == maxChoices {
		m.c.fail("pattern too complex")
	}
	m.spend(1)
	for i := 0; i < len(steps) && at != noMatch; i++ {
		switch s := &steps[i]; s.kind {
		case once:
			if !m.accepts(s.set, at) {
				return noMatch
			}
			at++
		case optional, longest, shortest:
			if m.accepts(s.set, at) {
				return m.choose(s, steps[i+1:], at, choices+1)
			}
		default:
			at = m.check(s, at)
		}
	}
	return at
}

// choose backtracks over the possible lengths of the repetition s until the rest of the pattern matches. The caller
// has checked that s accepts the byte at the offset from.
func (m *matcher) choose(s *step, rest []step, from, choices int) int {
	if s.kind == shortest {
		for at := from; ; at++ {
			if end := m.run(rest, at, choices); end != noMatch || !m.accepts(s.set, at) {
				return end
			}
		}
	}
	at := from + 1
	for s.kind == longest && m.accepts(s.set, at) {
		at++
	}
	for ; at >= from; at-- {
		if end := m.run(rest, at, choices); end != noMatch {
			return end
		}
	}
	return noMatch
}

// check matches a step that has no alternatives, and returns the offset after it or noMatch.
func (m *matcher) check(s *step, at int) int {
	m.spend(1)
	switch span := &m.spans[s.capture]; s.kind {
	case startCapture:
		span.from = at
	case endCapture:
		span.to = at
	case backReference:
		if m.captures[s.capture] == positionCapture {
			return noMatch
		}
		text := m.subject[span.from:span.to]
		if m.spend(len(text) * stepsPerOne / copiedPerOne); !strings.HasPrefix(m.subject[at:], text) {
			return noMatch
		}
		return at + len(text)
	case balanced:
		return m.balance(s, at)
	case frontier:
		if s.set.has(m.byteOrZero(at-1)) || !s.set.has(m.byteOrZero(at)) {
			return noMatch
		}
	case atEnd:
		if at != len(m.subject) {
			return noMatch
		}
	default:
		m.c.fail("%s", m.mistake)
	}
	return at
}

func (m *matcher) byteOrZero(at int) byte {
	if at < 0 || at >= len(m.subject) {
		return 0
	}
	return m.subject[at]
}

func (m *matcher) balance(s *step, at int) int {
	if !m.accepts(&literal[s.open], at) {
		return noMatch
	}
	depth := 1
	for at++; at < len(m.subject); at++ {
		m.spend(1)
		switch m.subject[at] {
		case s.close:
			if depth--; depth == 0 {
				return at + 1
			}
		case s.open:
			depth++
		}
	}
	return noMatch
}

// capture returns capture i of a match. A pattern without captures has the whole match as its first.
func (m *matcher) capture(i, start, end int) lua.LValue {
	m.c.charge(2)
	if len(m.captures) == 0 {
		return m.c.substring(m.subject, start, end)
	}
	switch m.captures[i] {
	case positionCapture:
		return lua.LNumber(m.spans[i].from + 1)
	case unfinished:
		m.c.fail("unfinished capture")
	}
	return m.c.substring(m.subject, m.spans[i].from, m.spans[i].to)
}

func (m *matcher) pushCaptures(start, end int) int {
	count := max(len(m.captures), 1)
	for i := range count {
		m.c.L.Push(m.capture(i, start, end))
	}
	return count
}
