package vm

// Instruction is a decoded gopher-lua instruction. The encoded form has 6 bits of opcode, then the operands A, C
// and B in 8, 9 and 9 bits.
type Instruction struct{ Op, A, B, C int }

const opcodeShift = 26

// FirstConstant is the lowest value of operand B or C that names a constant. Lower values name registers.
const FirstConstant = 256

// Decode takes an instruction apart.
func Decode(code uint32) Instruction {
	i := int(code & (1<<opcodeShift - 1))
	return Instruction{Op: int(code >> opcodeShift), A: i >> 18, B: i & 0x1ff, C: i >> 9 & 0x1ff}
}

// Wide returns C and B as one operand.
func (in Instruction) Wide() int { return in.C<<9 | in.B }

// Offset returns the distance of a jump, from the next instruction.
func (in Instruction) Offset() int { return in.Wide() - (1<<17 - 1) }

func encode(op, a, b int) uint32 { return uint32(op)<<opcodeShift | uint32(a<<18|b) }
