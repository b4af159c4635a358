package vm

import (
	"fmt"
	"runtime"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/lua/stdlib"
)

const doArithmetic = "perform arithmetic on"

// withheld lists the globals of C Lua that the sandbox leaves out and that scripts are most likely to use.
var withheld = []string{"os", "io", "debug", "load", "loadfile", "loadstring", "dofile"}

// explain puts an error that the VM raised into the words of C Lua. It takes and returns what
// recover returned. It reads the failed instruction, so call it before the frames unwind.
func explain(L *lua.LState, recovered any) any {
	f := fieldsOf(L).currentFrame
	if _, crashed := recovered.(runtime.Error); crashed && f.isScript() && f.Pc == 0 {
		// If the registers run out on entry to a function, gopher-lua panics while it looks up the line of
		// instruction -1.
		return &lua.ApiError{Object: lua.LString(f.position() + "stack overflow")}
	}
	thrown, isThrown := recovered.(*lua.ApiError)
	if !isThrown {
		return recovered
	}
	text, _ := thrown.Object.(lua.LString)
	if start, found := strings.CutSuffix(string(text), " registry overflow"); found {
		thrown.Object = lua.LString(start + " stack overflow")
		return thrown
	}
	if f.isScript() && f.Pc > 0 {
		if message, here := strings.CutPrefix(string(text), f.position()); here {
			thrown.Object = lua.LString(f.position() + inLuasWords(L, f, message))
		}
	}
	return thrown
}

func inLuasWords(L *lua.LState, f *frame, message string) string {
	in := Decode(f.Fn.Proto.Code[f.Pc-1])
	operand := func(n int) lua.LValue { return threadOf(L).operand(f, n) }
	// The value may be anywhere along a chain of __index, so its type is taken from the message.
	if rest, ok := strings.CutPrefix(message, "attempt to index a non-table object("); ok {
		kind, _, _ := strings.Cut(rest, ")")
		return attemptOn("index", kind, operandName(f, 0))
	}
	switch {
	case message == "attempt to call a non-function object" && (in.Op == lua.OP_CALL || in.Op == lua.OP_TAILCALL):
		return attempt(L, f, "call", 0, operand(in.A))
	case message == "attempt to call a non-function object" && in.Op == lua.OP_TFORLOOP:
		return attemptOn("call", stdlib.TypeName(L, operand(in.A)), "for iterator 'for iterator'")
	case strings.HasPrefix(message, "cannot perform ") && lua.OP_ADD <= in.Op && in.Op <= lua.OP_POW:
		n, culprit := firstNonNumber(operand(in.B), operand(in.C))
		return attempt(L, f, doArithmetic, n, culprit)
	case message == "__unm undefined" && in.Op == lua.OP_UNM:
		return attempt(L, f, doArithmetic, 0, operand(in.B))
	case message == "__len undefined" && in.Op == lua.OP_LEN:
		return attempt(L, f, "get length of", 0, operand(in.B))
	}
	return message
}

func attempt(L *lua.LState, f *frame, action string, operand int, value lua.LValue) string {
	return attemptOn(action, stdlib.TypeName(L, value), operandName(f, operand))
}

func attemptOn(action, kind, name string) string {
	message := fmt.Sprintf("attempt to %s a %s value%s", action, kind, inParentheses(name))
	// Libraries often keep such a global in a local of the same name.
	place, variable, _ := strings.Cut(name, " ")
	if variable = strings.Trim(variable, "'"); kind == "nil" && place != "field" && place != "method" && slices.Contains(withheld, variable) {
		message += "; " + variable + " is not in the sandbox"
	}
	return message
}

// operandName returns the name that noteNames kept for an operand of the frame's current instruction, or
// "".
func operandName(f *frame, operand int) string {
	if !f.isScript() {
		return ""
	}
	names := f.Fn.Proto.DbgLocals
	i, found := slices.BinarySearchFunc(names, [2]int{f.Pc - 1, operand}, func(name *lua.DbgLocalInfo, wanted [2]int) int {
		return slices.Compare([]int{name.StartPc, name.EndPc}, wanted[:])
	})
	if !found {
		return ""
	}
	return names[i].Name
}

func inParentheses(name string) string {
	if name == "" {
		return ""
	}
	return " (" + name + ")"
}
