package vm

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/lua/syntax"
)

const (
	longestJump     = 1<<17 - 1
	mostConstants   = 1 << 18
	functionTooLong = "this function is too long; split it up, and keep large tables in functions of their own"
)

// A rewriter carries out the parser's notes on one function's bytecode. Each
// instruction keeps its place, so that no jump changes.
type rewriter struct {
	proto  *lua.FunctionProto
	places map[lua.LValue]int // the index of each constant that the rewriter has added
	tooBig bool
}

// rewrite applies the parser's notes to a function's bytecode, and to the functions nested in it.
func rewrite(proto *lua.FunctionProto, tree *syntax.Tree) error {
	proto.LineDefined = tree.Note(proto.LineDefined).Line
	proto.DbgLocals = nil // gopher-lua's entries have wrong ends, and noteNames reuses the list.
	r := rewriter{proto: proto, places: map[lua.LValue]int{}}
	for pc := 0; pc < len(proto.Code); pc++ {
		pc += r.finish(pc, tree.Note(proto.DbgSourcePositions[pc]))
	}
	if r.tooBig {
		return &syntax.Error{Line: max(proto.LineDefined, 1), Message: functionTooLong}
	}
	for pc, line := range proto.DbgSourcePositions {
		proto.DbgSourcePositions[pc] = tree.Note(line).Line
	}
	// The compiler leaves 16 KB of spare room in these.
	proto.Code, proto.DbgSourcePositions = slices.Clone(proto.Code), slices.Clone(proto.DbgSourcePositions)
	proto.DbgCalls = append([]lua.DbgCall(nil), proto.DbgCalls...)
	list(proto)
	for _, inner := range proto.FunctionPrototypes {
		if err := rewrite(inner, tree); err != nil {
			return err
		}
	}
	return nil
}

// finish applies a note to one instruction, and returns how many of the following words are data.
func (r *rewriter) finish(pc int, note syntax.Note) (skip int) {
	code := r.proto.Code
	switch in := Decode(code[pc]); in.Op {
	case lua.OP_GETGLOBAL:
		if note.Operator != "" {
			code[pc] = r.load(in.A, operators[note.Operator])
		} else if note.Constant != nil {
			code[pc] = r.load(in.A, note.Constant)
		}
	case lua.OP_CLOSE:
		if note.Jumps {
			code[pc] = encode(lua.OP_CLOSE, note.Level, 0)
		}
	case lua.OP_FORPREP:
		if note.Entered {
			code[pc] = encode(lua.OP_MOVE, in.A+3, in.A)
		}
	case lua.OP_JMP, lua.OP_FORLOOP: // The compiler lets a long jump backwards wrap around.
		r.tooBig = r.tooBig || len(code) > longestJump && !note.Forward
	case lua.OP_NEWTABLE:
		// The compiler's count of keys includes {a=nil} and {[1]=true}, which need no room. And the room decides when
		// deleted keys are forgotten, and thus the order of pairs, so every table starts with the same.
		if in.C = 0; note.HasFields {
			in.C = leastCapacity
		}
		code[pc] = encode(in.Op, in.A, in.Wide())
	case lua.OP_SETLIST:
		return r.storeBatch(pc, in, note.Batch)
	case lua.OP_GETTABLE, lua.OP_SETTABLE:
		r.noteNames(pc, in, note)
		code[pc] = r.standFor(&Operation{Instruction: in})
	case lua.OP_GETTABLEKS, lua.OP_SETTABLEKS, lua.OP_SELF, lua.OP_CALL, lua.OP_TAILCALL, lua.OP_LEN:
		r.noteNames(pc, in, note)
	case lua.OP_ADD, lua.OP_SUB, lua.OP_MUL, lua.OP_DIV, lua.OP_MOD, lua.OP_POW, lua.OP_UNM:
		r.noteNames(pc, in, note)
		if in.Op == lua.OP_UNM {
			in.C = in.B // The VM ignores this C, but every reader of the code can then treat all arithmetic alike.
			code[pc] = encode(in.Op, in.A, in.Wide())
		}
		if note.Operator == syntax.Fmod {
			in.B = in.A - 1 // The first argument is in the register before the second.
		}
		if note.Operator != "" {
			code[pc] = r.standFor(&Operation{in, exactOperators[note.Operator], note.Exact})
		} else if in.Op == lua.OP_POW {
			code[pc] = r.standFor(&Operation{Instruction: in, operator: power})
		}
	case lua.OP_EQ, lua.OP_LT, lua.OP_LE:
		code[pc] = r.standFor(&Operation{Instruction: in})
	case lua.OP_NOP: // A NOP that the compiler made out of a jump still has the jump's operands.
		code[pc] = encode(lua.OP_NOP, 0, 0)
	}
	return 0
}

func (r *rewriter) standFor(o *Operation) uint32 {
	return encode(lua.OP_NOP, namesOperation, r.addConstant(o))
}

func (r *rewriter) addConstant(value lua.LValue) (place int) {
	place, r.proto.Constants = len(r.proto.Constants), append(r.proto.Constants, value)
	r.tooBig = r.tooBig || place >= mostConstants
	return place
}

func (r *rewriter) load(register int, value lua.LValue) uint32 {
	switch value {
	case lua.LNil:
		return encode(lua.OP_LOADNIL, register, register)
	case lua.LFalse:
		return encode(lua.OP_LOADBOOL, register, 0)
	case lua.LTrue:
		return encode(lua.OP_LOADBOOL, register, 1)
	}
	place, added := r.places[value]
	if !added {
		place = r.addConstant(value)
		if number, isNumber := value.(lua.LNumber); !isNumber || number < 0 || number > 0 {
			r.places[value] = place // Zeros and NaN are left out: a map takes -0 for 0, and never finds NaN.
		}
	}
	return encode(lua.OP_LOADK, register, place)
}

func (r *rewriter) storeBatch(pc int, in Instruction, batch *syntax.Batch) (skip int) {
	code, extraWord := r.proto.Code[pc:], in.C == 0
	switch {
	case batch == nil && extraWord:
		code[0], code[1] = encode(lua.OP_NOP, 0, 0), encode(lua.OP_NOP, 0, 0)
	case batch == nil:
		code[0] = encode(lua.OP_NOP, 0, 0)
	case extraWord:
		code[0], code[1] = encode(lua.OP_SETLIST, in.A, batch.Size), uint32(batch.Number)
		return 1
	default:
		r.tooBig = r.tooBig || batch.Number > syntax.MaxShortBatch
		code[0] = encode(lua.OP_SETLIST, in.A, batch.Number<<9|batch.Size)
	}
	return 0
}

// noteNames records the names that error messages use for an instruction's operands. A FunctionProto has no field
// for them, so they go into DbgLocals, with the instruction's index as StartPc and the operand's number as EndPc.
func (r *rewriter) noteNames(pc int, in Instruction, note syntax.Note) {
	names := note.Operands[:]
	switch {
	case note.Arguments != nil:
		names = note.Arguments
	case in.Op == lua.OP_SELF:
		names = names[1:]
	}
	for operand, name := range names {
		if name != "" {
			r.proto.DbgLocals = append(r.proto.DbgLocals, &lua.DbgLocalInfo{Name: name, StartPc: pc, EndPc: operand})
		}
	}
}
