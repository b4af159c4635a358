package stdlib

import (
	"fmt"
	"strings"

	"github.com/tickwire/tickwire/scripting/internal/lua/numeric"
)

const (
	maxCaptures = 32
	// A state remembers this many patterns, of up to this many bytes.
	cachedPatterns, cachedPatternBytes = 32, 64
	// stepBytes is the most memory, in bytes, that one byte of a pattern compiles to.
	stepBytes = 48
)

// A pattern is a Lua pattern compiled into steps. Lua patterns have no alternation, so a match goes through all the
// steps in order, and the capture that each step refers to is known at compile time.
type pattern struct {
	steps    []step
	captures []captureKind
	mistake  string // the error that the last step raises, if the pattern is malformed
}

type step struct {
	set         *byteSet
	kind        stepKind
	capture     uint8
	open, close byte // of %b
}

type stepKind uint8

const (
	once stepKind = iota
	optional
	longest // as many as possible, or none; x+ compiles to x and then x*
	shortest
	startCapture
	endCapture
	backReference
	balanced
	frontier
	atEnd
	malformed // C Lua notices a mistake only when a match gets that far
)

type captureKind uint8

const (
	unfinished captureKind = iota
	textCapture
	positionCapture
)

// pattern returns a compiled pattern. It charges the same whether or not the pattern was cached, so that
// no run depends on an earlier run.
func (c call) pattern(source string) *pattern {
	c.charge(2 + len(source)/2)
	if len(source) > cachedPatternBytes {
		c.allocate(int64(len(source)) * stepBytes)
		return compilePattern(source)
	}
	compiled := c.patterns[source]
	if compiled == nil {
		if len(c.patterns) == cachedPatterns {
			clear(c.patterns)
		}
		compiled = compilePattern(source)
		c.patterns[source] = compiled
	}
	return compiled
}

type patternParser struct {
	*pattern
	rest string
}

func compilePattern(source string) *pattern {
	p := patternParser{&pattern{steps: make([]step, 0, len(source))}, source}
	for p.rest != "" {
		p.parseStep()
	}
	return p.pattern
}

func (p *patternParser) take(prefix string) (found bool) {
	p.rest, found = strings.CutPrefix(p.rest, prefix)
	return found
}

func (p *patternParser) takeByte() byte {
	char := p.rest[0]
	p.rest = p.rest[1:]
	return char
}

func (p *patternParser) emit(s step) { p.steps = append(p.steps, s) }

func (p *patternParser) reject(mistake string) {
	p.mistake, p.rest = mistake, ""
	p.emit(step{kind: malformed})
}

func (p *patternParser) parseStep() {
	switch {
	case p.take("()"):
		p.startCapture(positionCapture)
	case p.take("("):
		p.startCapture(unfinished)
	case p.take(")"):
		p.endCapture()
	case p.rest == "$":
		p.rest = ""
		p.emit(step{kind: atEnd})
	case p.take("%b"):
		if len(p.rest) < 2 {
			p.reject("malformed pattern (missing arguments to '%b')")
		} else {
			p.emit(step{kind: balanced, open: p.takeByte(), close: p.takeByte()})
		}
	case p.take("%f"):
		if !p.take("[") {
			p.reject("missing '[' after '%f' in pattern")
		} else if set := p.parseBrackets(); set != nil {
			p.emit(step{kind: frontier, set: set})
		}
	case len(p.rest) > 1 && p.rest[0] == '%' && numeric.IsDigit(p.rest[1]):
		p.takeByte()
		p.referBack(int(p.takeByte() - '0'))
	default:
		if set := p.parseSet(); set != nil {
			p.parseRepetition(set)
		}
	}
}

func (p *patternParser) startCapture(kind captureKind) {
	if len(p.captures) == maxCaptures {
		p.reject("too many captures")
		return
	}
	p.emit(step{kind: startCapture, capture: uint8(len(p.captures))})
	p.captures = append(p.captures, kind)
}

func (p *patternParser) endCapture() {
	for i := len(p.captures) - 1; i >= 0; i-- {
		if p.captures[i] == unfinished {
			p.captures[i] = textCapture
			p.emit(step{kind: endCapture, capture: uint8(i)})
			return
		}
	}
	p.reject("invalid pattern capture")
}

func (p *patternParser) referBack(n int) {
	if n < 1 || n > len(p.captures) || p.captures[n-1] == unfinished {
		p.reject(fmt.Sprintf("invalid capture index %%%d", n))
		return
	}
	p.emit(step{kind: backReference, capture: uint8(n - 1)})
}

func (p *patternParser) parseRepetition(set *byteSet) {
	kind := once
	switch {
	case p.take("?"):
		kind = optional
	case p.take("-"):
		kind = shortest
	case p.take("*"):
		kind = longest
	case p.take("+"):
		p.emit(step{kind: once, set: set})
		kind = longest
	}
	p.emit(step{kind: kind, set: set})
}

// parseSet and parseBrackets return nil after a mistake.
func (p *patternParser) parseSet() *byteSet {
	switch char := p.takeByte(); {
	case char == '.':
		return &anyByte
	case char == '[':
		return p.parseBrackets()
	case char != '%':
		return &literal[char]
	case p.rest == "":
		p.reject("malformed pattern (ends with '%')")
		return nil
	}
	return &escaped[p.takeByte()]
}

func (p *patternParser) parseBrackets() *byteSet {
	inverted := p.take("^")
	end := 0
	for end < len(p.rest) && (end == 0 || p.rest[end] != ']') {
		if p.rest[end] == '%' {
			end++
		}
		end++
	}
	if end >= len(p.rest) {
		p.reject("malformed pattern (missing ']')")
		return nil
	}
	set := new(byteSet)
	for i := 0; i < end; i++ {
		switch char := p.rest[i]; {
		case char == '%':
			i++
			set.addAll(&escaped[p.rest[i]])
		case i+2 < end && p.rest[i+1] == '-':
			i += 2
			set.addRange(char, p.rest[i])
		default:
			set.addAll(&literal[char])
		}
	}
	if p.rest = p.rest[end+1:]; inverted {
		set.invert()
	}
	return set
}
