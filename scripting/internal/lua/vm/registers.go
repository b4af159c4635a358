package vm

import lua "github.com/yuin/gopher-lua"

// count returns how many values the operand B of a call or a return stands for, from the register first on, and
// whether they are too few for a surcharge.
func (r *registers) count(first int, b uint16) (values int, isFew bool) {
	if b != 0 {
		return int(b) - 1, true
	}
	return r.top - first, r.top-first+1 < valuesPerOne
}

// canPrepare reports whether a Lua function takes no "...", and its registers fit from base on.
func (r *registers) canPrepare(proto *lua.FunctionProto, base int) bool {
	return proto.IsVarArg == 0 && base+int(proto.NumUsedRegisters) <= len(r.array)
}

// prepare sets up the registers of a Lua function from base on. Only its parameters need values, since the code
// writes every other register before it reads it.
func (r *registers) prepare(proto *lua.FunctionProto, base, args int) {
	for i := args; i < int(proto.NumParameters); i++ {
		r.array[base+i] = lua.LNil
	}
	r.setTop(base + int(proto.NumUsedRegisters))
}

// hasGrown reports whether the VM has added registers that registersGrew has yet to count.
func (r *registers) hasGrown() bool { return len(r.array) != r.growBy }

// cover raises the top above a register that has been written.
func (r *registers) cover(register int) {
	if register >= r.top {
		r.top = register + 1
	}
}

// setTop moves the top, and clears the registers that it gives up, so that they keep nothing alive.
func (r *registers) setTop(top int) {
	for i := top; i < r.top; i++ {
		r.array[i] = nil
	}
	r.top = top
}
