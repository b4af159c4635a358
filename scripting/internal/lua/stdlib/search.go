package stdlib

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/lua/numeric"
)

// searchArguments reads a subject, a pattern and where to start.
func (c call) searchArguments() (subject, source string, from int) {
	subject, source = c.text(1), c.text(2)
	return subject, source, startOffset(c.integerOr(3, 1), len(subject))
}

func find(c call) int {
	subject, source, from := c.searchArguments()
	c.charge(len(source) / scannedPerOne)
	if lua.LVAsBool(c.arg(4)) || !strings.ContainsAny(source, "^$*+?.([%-") {
		if start := c.index(subject, source, from); start != noMatch {
			return c.result(lua.LNumber(start+1), lua.LNumber(start+len(source)))
		}
		return c.result(lua.LNil)
	}
	source, anchored := strings.CutPrefix(source, "^")
	m := matcher{c: c, pattern: c.pattern(source), subject: subject}
	start, end := m.search(from, noMatch, anchored)
	if start == noMatch {
		return c.result(lua.LNil)
	}
	if c.result(lua.LNumber(start+1), lua.LNumber(end)); len(m.captures) == 0 {
		return 2
	}
	return 2 + m.pushCaptures(start, end)
}

// index is strings.Index from an offset, charged as it goes.
func (c call) index(subject, text string, from int) int {
	head := text[:min(len(text), 16)] // Searching for at most 16 bytes takes linear time.
	for last := len(subject) - len(text); from <= last; {
		window := subject[from : min(from+stride, last)+len(head)]
		skipped := strings.Index(window, head)
		if skipped < 0 {
			c.charge(len(window) / (2 * scannedPerOne))
			from += stride
			continue
		}
		c.charge(1 + skipped/(2*scannedPerOne) + len(text)/copiedPerOne)
		if from += skipped; strings.HasPrefix(subject[from:], text) {
			return from
		}
		from++
	}
	return noMatch
}

func match(c call) int {
	subject, source, from := c.searchArguments()
	source, anchored := strings.CutPrefix(source, "^")
	m := matcher{c: c, pattern: c.pattern(source), subject: subject}
	if start, end := m.search(from, noMatch, anchored); start != noMatch {
		return m.pushCaptures(start, end)
	}
	return c.result(lua.LNil)
}

func gmatch(c call) int {
	const closureBytes = 256
	subject, source, from := c.searchArguments()
	c.allocate(closureBytes)
	previousEnd := noMatch
	next := c.bind(entry{"for iterator", func(c call) int {
		m := matcher{c: c, pattern: c.pattern(source), subject: subject}
		start, end := m.search(from, previousEnd, false)
		if start == noMatch {
			return 0
		}
		from, previousEnd = end, end
		return m.pushCaptures(start, end)
	}})
	// As upvalues, the strings count as the script's memory.
	return c.result(c.L.NewClosure(next, lua.LString(subject), lua.LString(source)))
}

func gsub(c call) int {
	subject, source, with := c.text(1), c.text(2), c.arg(3)
	limit := c.integerOr(4, int64(len(subject))+1)
	if text, ok := c.toText(with); ok {
		with = lua.LString(text)
	} else if with.Type() != lua.LTFunction && with.Type() != lua.LTTable {
		c.wrongType(3, "string/function/table")
	}
	source, anchored := strings.CutPrefix(source, "^")
	if anchored {
		limit = min(limit, 1)
	}
	m := matcher{c: c, pattern: c.pattern(source), subject: subject}
	changed, count, from := buffer{c: c}, int64(0), 0
	for previousEnd := noMatch; count < limit; count++ {
		start, end := m.search(from, previousEnd, anchored)
		if start == noMatch {
			break
		}
		c.charge(1)
		changed.add(subject[from:start])
		m.replace(&changed, with, start, end)
		from, previousEnd = end, end
	}
	if count == 0 {
		return c.result(lua.LString(subject), lua.LNumber(0))
	}
	changed.add(subject[from:])
	return c.result(changed.value(), lua.LNumber(count))
}

func (m *matcher) replace(out *buffer, with lua.LValue, start, end int) {
	c := m.c
	var replacement lua.LValue
	switch with := with.(type) {
	case lua.LString:
		m.expand(out, string(with), start, end)
		return
	case *lua.LTable:
		c.charge(callCost)
		key := m.capture(0, start, end)
		if position, isNumber := key.(lua.LNumber); isNumber {
			replacement = c.get(with, int64(position))
		} else {
			replacement = c.L.GetTable(with, key)
		}
	default:
		c.charge(callCost)
		c.L.Push(with)
		c.L.Call(m.pushCaptures(start, end), 1)
		replacement = c.L.Get(-1)
		c.L.Pop(1)
	}
	text, ok := c.toText(replacement)
	if !lua.LVAsBool(replacement) {
		text = m.subject[start:end]
	} else if !ok {
		c.fail("invalid replacement value (a %s)", replacement.Type())
	}
	out.add(text)
}

// expand adds a replacement string, with captures in place of %0 to %9.
func (m *matcher) expand(out *buffer, template string, start, end int) {
	for {
		verbatim, rest, found := strings.Cut(template, "%")
		if out.add(verbatim); !found {
			return
		}
		m.c.charge(1)
		switch {
		case rest == "" || rest[0] != '%' && !numeric.IsDigit(rest[0]):
			m.c.fail("invalid use of '%%' in replacement string")
		case rest[0] == '%':
			out.addByte('%')
		case rest[0] == '0':
			out.add(m.subject[start:end])
		case int(rest[0]-'0') > max(len(m.captures), 1):
			m.c.fail("invalid capture index %%%c", rest[0])
		default:
			text, _ := m.c.toText(m.capture(int(rest[0]-'1'), start, end))
			out.add(text)
		}
		template = rest[1:]
	}
}
