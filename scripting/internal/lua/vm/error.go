package vm

import (
	"cmp"
	"errors"
	"fmt"
	"runtime/debug"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

var (
	// ErrOverrun is the cause of an [Error] when a run has used up its budget.
	ErrOverrun = errors.New("instruction budget exceeded")
	// ErrMemory is the cause of an [Error] when the scripts would keep more than the state's cap.
	ErrMemory = errors.New("not enough memory")
	// ErrCanceled is the cause of an [Error] when a task was ended from outside.
	ErrCanceled = errors.New("the script was canceled")
	// ErrPanic is the cause of an [Error] when Go code panicked during a run.
	ErrPanic = errors.New("panic in Go code")
)

// Error is a script's failure to compile or to run.
type Error struct {
	File      string // empty if no script was running
	Line      int    // 0 if unknown
	Message   string
	Traceback string // one call a line, innermost first

	cause error
}

// Error returns "file:line: message", without the traceback.
func (e *Error) Error() string {
	switch {
	case e.File == "":
		return e.Message
	case e.Line == 0:
		return e.File + ": " + e.Message
	}
	return fmt.Sprintf("%s:%d: %s", e.File, e.Line, e.Message)
}

// Unwrap returns one of this package's errors, the error given to [Raise], or nil.
func (e *Error) Unwrap() error { return e.cause }

// Raise raises err at the script's current line, and does not return. If no
// script catches it, the run's error wraps err.
func Raise(L *lua.LState, err error) {
	located := &Error{Message: err.Error(), cause: err}
	located.File, located.Line = Where(L)
	raise(L, located)
}

func raisef(L *lua.LState, format string, args ...any) { Raise(L, fmt.Errorf(format, args...)) }

// raise raises e and remembers it in the state, because scripts and coroutines pass on only its text.
func raise(L *lua.LState, e *Error) {
	stateOf(L).raised = e
	L.Error(lua.LString(e.Error()), 0)
}

// errorHere describes a failure while its frames are still on the stack.
func errorHere(L *lua.LState, message string, cause error) *Error {
	e := &Error{Message: message, Traceback: traceback(L), cause: cause}
	e.File, e.Line = Where(L)
	return e
}

// maxPosition is how many bytes at the start of a message are searched for a file and a line.
const maxPosition = 512

// cutPosition splits a text whose first line starts with "FILE:LINE: ". The file may have colons of its own.
func cutPosition(text string) (file string, line int, message string, found bool) {
	head, _, _ := strings.Cut(text[:min(len(text), maxPosition)], "\n")
	for colon := 1; colon < len(head); colon++ {
		if head[colon] != ':' {
			continue
		}
		digits, _, isEnded := strings.Cut(head[colon+1:], ": ")
		if isEnded && digits != "" && strings.Trim(digits, "0123456789") == "" {
			line, _ = strconv.Atoi(digits) // too many digits give the largest int
			return head[:colon], line, text[colon+len(":")+len(digits)+len(": "):], true
		}
	}
	return "", 0, text, false
}

// describe turns what recover returned into an Error.
func (s *State) describe(L *lua.LState, recovered any) *Error {
	thrown, ok := recovered.(*lua.ApiError)
	if !ok {
		e := errorHere(L, fmt.Sprintf("%v: %v", ErrPanic, recovered), ErrPanic)
		e.Traceback += "\n" + string(debug.Stack())
		return e
	}
	text := errorText(thrown.Object)
	e := errorHere(L, text, nil)
	if s.raised != nil && s.raised.Error() == text {
		e.File, e.Line, e.Message, e.cause = s.raised.File, s.raised.Line, s.raised.Message, s.raised.cause
		e.Traceback = cmp.Or(s.raised.Traceback, e.Traceback) // from inside a coroutine
	} else if file, line, message, found := cutPosition(text); found {
		e.File, e.Line, e.Message = file, line, message
	}
	return e
}

// errorText returns the message of a thrown value. It runs no metamethod, since the stack may be full.
func errorText(value lua.LValue) string {
	switch value := value.(type) {
	case lua.LString:
		return string(value)
	case lua.LNumber:
		return FormatNumber(float64(value))
	case *lua.LTable:
		if message, ok := value.RawGetString("message").(lua.LString); ok {
			return string(message)
		}
	}
	return fmt.Sprintf("the error is a %s value", value.Type())
}
