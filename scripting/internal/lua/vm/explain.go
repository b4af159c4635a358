package vm

import (
	"fmt"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

const doArithmetic = "perform arithmetic on"

// withheld has the globals of C Lua that scripts are most likely to miss.
var withheld = []string{"os", "io", "debug", "load", "loadfile", "loadstring", "dofile"}

// explain gives an error of the VM's own the words of C Lua, and returns what recover
// did. It reads the failed instruction, so call it before the frames unwind.
func explain(L *lua.LState, recovered any) any {
	thrown, isThrown := recovered.(*lua.ApiError)
	f := inside(L).currentFrame
	if !isThrown || !f.isScript() || f.Pc == 0 {
		return recovered
	}
	text, _ := thrown.Object.(lua.LString)
	place := fmt.Sprintf("%s:%d: ", f.Fn.Proto.SourceName, f.line())
	if message, here := strings.CutPrefix(string(text), place); here {
		thrown.Object = lua.LString(place + inLuasWords(L, f, message))
	}
	return recovered
}

func inLuasWords(L *lua.LState, f *frame, message string) string {
	in := Decode(f.Fn.Proto.Code[f.Pc-1])
	operand := func(n int) lua.LValue {
		if n >= FirstConstant {
			return f.Fn.Proto.Constants[n-FirstConstant]
		}
		return L.Get(n + 1)
	}
	// A shortcut replaces instructions that index, so the message has to tell the type.
	if rest, ok := strings.CutPrefix(message, "attempt to index a non-table object("); ok {
		kind, _, _ := strings.Cut(rest, ")")
		return attemptOn("index", kind, operandName(f, 0))
	}
	switch {
	case message == "attempt to call a non-function object" && (in.Op == lua.OP_CALL || in.Op == lua.OP_TAILCALL):
		return attempt(L, f, "call", 0, operand(in.A))
	case message == "attempt to call a non-function object" && in.Op == lua.OP_TFORLOOP:
		return attemptOn("call", objectType(L, operand(in.A)), "for iterator 'for iterator'")
	case strings.HasPrefix(message, "cannot perform ") && lua.OP_ADD <= in.Op && in.Op <= lua.OP_POW:
		n, culprit := firstNonNumber(operand(in.B), operand(in.C))
		return attempt(L, f, doArithmetic, n, culprit)
	case message == "__unm undefined" && in.Op == lua.OP_UNM:
		return attempt(L, f, doArithmetic, 0, operand(in.B))
	case message == "__len undefined" && in.Op == lua.OP_LEN:
		return attempt(L, f, "get length of", 0, operand(in.B))
	case message == "too many recursions in gettable":
		return "'__index' chain too long; possible loop"
	case message == "too many recursions in settable":
		return "'__newindex' chain too long; possible loop"
	}
	return message
}

func attempt(L *lua.LState, f *frame, action string, operand int, value lua.LValue) string {
	return attemptOn(action, objectType(L, value), operandName(f, operand))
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

func badComparison(left, right string) string {
	if left == right {
		return fmt.Sprintf("attempt to compare two %s values", left)
	}
	return fmt.Sprintf("attempt to compare %s with %s", left, right)
}

// objectType prefers the __name of a value's metatable.
func objectType(L *lua.LState, value lua.LValue) string {
	if name, ok := L.GetMetaField(value, "__name").(lua.LString); ok {
		return fmt.Sprintf("%.60s", string(name))
	}
	return value.Type().String()
}

// operandName finds what noteNames kept for the frame's current instruction, or "".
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
