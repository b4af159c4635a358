package vm

import (
	"slices"

	lua "github.com/yuin/gopher-lua"
)

// OnlyIndexes reports whether fn does nothing with its first n parameters but read and write their named fields,
// and perhaps return the parameters. Such a function cannot keep its arguments, so a caller that discards the
// results may reuse the arguments. When in doubt, OnlyIndexes returns false.
func OnlyIndexes(fn *lua.LFunction, n int) bool {
	if fn.IsG || fn.Proto.IsVarArg != 0 {
		return false
	}
	for pc := range fn.Proto.Code {
		in, _ := Fetch(fn.Proto, pc)
		if slices.ContainsFunc(otherUses(in), func(register int) bool { return register < n }) {
			return false
		}
	}
	return true
}

// otherUses returns the operands that may be registers, except the object of a field access. For a range
// of registers it returns the lowest.
func otherUses(in Instruction) []int {
	switch a, b, c := in.A, in.B, in.C; in.Op {
	case lua.OP_JMP, lua.OP_NOP, lua.OP_CLOSE, lua.OP_RETURN:
		return nil
	case lua.OP_GETTABLEKS:
		return []int{a, c}
	case lua.OP_SETTABLEKS, lua.OP_EQ, lua.OP_LT, lua.OP_LE:
		return []int{b, c}
	case lua.OP_MOVE, lua.OP_MOVEN, lua.OP_NOT, lua.OP_LEN, lua.OP_LOADNIL, lua.OP_TESTSET:
		return []int{a, b}
	case lua.OP_LOADK, lua.OP_LOADBOOL, lua.OP_GETUPVAL, lua.OP_SETUPVAL, lua.OP_GETGLOBAL, lua.OP_SETGLOBAL,
		lua.OP_NEWTABLE, lua.OP_SETLIST, lua.OP_TEST, lua.OP_CALL, lua.OP_TAILCALL, lua.OP_CLOSURE,
		lua.OP_FORPREP, lua.OP_FORLOOP, lua.OP_TFORLOOP:
		return []int{a}
	}
	return []int{in.A, in.B, in.C}
}
