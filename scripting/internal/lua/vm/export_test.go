package vm

import lua "github.com/yuin/gopher-lua"

// LeaveToTheVM makes gopher-lua's own loop run every instruction of the chunk, except for the Operations that it
// lacks.
func (c *Chunk) LeaveToTheVM() { leaveToTheVM(c.proto) }

func leaveToTheVM(proto *lua.FunctionProto) {
	for pc := range proto.Code {
		s := &stepsOf(proto)[pc]
		proto.Code[pc] = s.code
		switch {
		case s.operation != nil && s.operation.operator != nil:
			s.op = uint8(opOperator)
		case s.operation == nil && int(s.op) != lua.OP_NOP:
			s.op = uint8(lua.OP_VARARG) // A stretch always ends before this instruction.
		}
	}
	for _, inner := range proto.FunctionPrototypes {
		leaveToTheVM(inner)
	}
}
