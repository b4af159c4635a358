package vm

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// tracebackEnds is how many calls a long traceback keeps at each end.
const tracebackEnds = 10

// Where returns the file and line of the innermost running script, or "", 0.
// A binding uses it to remember where something was declared.
func Where(L *lua.LState) (file string, line int) {
	for f := range scriptFrames(L) {
		return f.Fn.Proto.SourceName, f.line()
	}
	return "", 0
}

// caller returns the frame that is that many levels up the stack, as Lua's error function counts levels, or nil.
// Consecutive Go functions count as one level, since pcall consists of several. A function that implements an
// operator does not count.
func (f *frame) caller(levels int) *frame {
	if levels <= 0 {
		return nil
	}
	for inGo := false; f.Parent != nil; {
		f = f.Parent
		if !f.isScript() && (inGo || OperatorOf(f.Fn) != "") {
			continue
		}
		if levels--; levels == 0 {
			return f
		}
		inGo = !f.isScript()
	}
	return nil
}

// scriptFrames yields the calls of scripts' functions, innermost first, and
// goes on from a coroutine to whoever resumed it.
func scriptFrames(L *lua.LState) iter.Seq[*frame] {
	return func(yield func(*frame) bool) {
		for ; L != nil; L = L.Parent {
			for f := fieldsOf(L).currentFrame; f != nil; f = f.Parent {
				if f.isScript() && !yield(f) {
					return
				}
			}
		}
	}
}

func traceback(L *lua.LState) string {
	var lines []string
	frames := slices.Collect(scriptFrames(L))
	for i := 0; i < len(frames); i++ {
		if skipped := len(frames) - 2*tracebackEnds; i == tracebackEnds && skipped > 1 {
			lines = append(lines, fmt.Sprintf("... %d more calls", skipped))
			i += skipped
		}
		f := frames[i]
		lines = append(lines, f.position()+"in "+f.name())
	}
	return strings.Join(lines, "\n")
}

func (f *frame) isScript() bool { return f != nil && f.Fn != nil && !f.Fn.IsG }

func (f *frame) line() int { return f.Fn.Proto.DbgSourcePositions[max(f.Pc-1, 0)] }

// position returns the start of an error message for the frame's current line.
func (f *frame) position() string { return fmt.Sprintf("%s:%d: ", f.Fn.Proto.SourceName, f.line()) }

func (f *frame) name() string {
	if f.Fn.Proto.LineDefined == 0 {
		return "the top level"
	}
	if f.TailCall == 0 && f.Parent.isScript() {
		for _, call := range f.Parent.Fn.Proto.DbgCalls {
			if call.Pc == f.Parent.Pc-1 && call.Name != "?" {
				return fmt.Sprintf("function %q", call.Name)
			}
		}
	}
	return fmt.Sprintf("the function at line %d", f.Fn.Proto.LineDefined)
}
