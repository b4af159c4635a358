package vm

import (
	"math"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/lua/numeric"
)

// Each constant is the amount of one kind of work that is charged as one instruction.
const (
	hashedPerOne   = 128 // bytes of a string that is hashed or tested for equality
	orderedPerOne  = 16  // bytes of strings that are compared with < or <=
	parsedPerOne   = 2   // bytes of a string that is taken for a number
	valuesPerOne   = 8   // values that are copied or passed over
	clearedPerOne  = 32  // registers that a call clears
	upvaluesPerOne = 8   // open upvalues that are searched
)

// surcharges has, for each opcode that the VM runs, the function that charges for the extra time and memory that a
// script can make the instruction take. The function runs just before the instruction.
var surcharges [1 << (32 - opcodeShift)]func(t *thread, f *frame, code uint32)

func init() {
	for op, surcharge := range map[int]func(*thread, *frame, uint32){
		lua.OP_SETLIST: onSetList, lua.OP_LEN: onLength,
		lua.OP_ADD: onArithmetic, lua.OP_SUB: onArithmetic, lua.OP_MUL: onArithmetic, lua.OP_DIV: onArithmetic,
		lua.OP_MOD: onModulo, lua.OP_UNM: onNegate,
		lua.OP_CALL: onCall, lua.OP_TAILCALL: onLeave, lua.OP_RETURN: onLeave, lua.OP_CLOSE: onClose,
		lua.OP_CLOSURE: onClosure, lua.OP_VARARG: onVararg, lua.OP_LOADNIL: onNils,
	} {
		surcharges[op] = surcharge
	}
}

// operand returns the register or the constant that n names.
func (t *thread) operand(f *frame, n int) lua.LValue {
	if n >= FirstConstant {
		return f.Fn.Proto.Constants[n-FirstConstant]
	}
	return t.reg.array[f.LocalBase+n]
}

func textLength(value lua.LValue) int {
	text, _ := value.(lua.LString)
	return len(text)
}

func onSetList(t *thread, f *frame, code uint32) {
	in := Decode(code)
	count, batch := in.B, in.C
	if count == 0 {
		count = t.reg.top - (f.LocalBase + in.A + 1)
	}
	if batch == 0 {
		batch = int(f.Fn.Proto.Code[f.Pc])
	}
	if target, ok := t.operand(f, in.A).(*lua.LTable); ok && count > 0 {
		t.charge(count / valuesPerOne)
		c := contents(target)
		length := c.endOfRun((batch-1)*lua.FieldsPerFlush + count)
		if t.growArray(c, length); c.dict != nil {
			extend(target, length)
		}
	}
}

func onLength(t *thread, f *frame, code uint32) {
	if target, ok := t.operand(f, Decode(code).B).(*lua.LTable); ok {
		t.trim(contents(target))
	}
}

func onArithmetic(t *thread, f *frame, code uint32) {
	in := Decode(code)
	if x, y := t.operand(f, in.B), t.operand(f, in.C); textLength(x)+textLength(y) > 0 {
		t.beforeParsing(x)
		t.beforeParsing(y)
	}
}

func (t *thread) beforeParsing(value lua.LValue) {
	if text, isText := value.(lua.LString); isText {
		t.charge(parsingWork(string(text)))
	}
}

// parseCharged reads a numeral for a library or a coercion.
func (s *State) parseCharged(text string) (float64, bool) {
	Charge(s.L.G.CurrentThread, parsingWork(text))
	return numeric.Parse(text)
}

// parsingWork returns the charge for reading a numeral. It covers Go's slow path, which a short numeral
// without an exponent never takes.
func parsingWork(text string) int {
	const shortNumeral = 15
	if len(text) > shortNumeral || strings.ContainsAny(text, "eEpP") {
		return parseCost + len(text)/parsedPerOne
	}
	return len(text)
}

const (
	// parseCost is the charge for parsing the slowest short numerals, and for applying % to them.
	parseCost = 500
	// math.Mod takes a step for each power of two between its operands, and exponentsPerOne steps are charged as
	// one instruction. A % of at most freeExponents steps costs nothing extra.
	exponentsPerOne = 4
	freeExponents   = 64
)

func onModulo(t *thread, f *frame, code uint32) {
	in := Decode(code)
	x, isNumber := t.operand(f, in.B).(lua.LNumber)
	if y, both := t.operand(f, in.C).(lua.LNumber); isNumber && both {
		t.beforeModulo(float64(x), float64(y))
	} else {
		onArithmetic(t, f, code)
	}
}

func (t *thread) beforeModulo(x, y float64) {
	if steps := binaryExponent(x) - binaryExponent(y); steps > freeExponents {
		t.charge(steps / exponentsPerOne)
	}
}

func binaryExponent(x float64) int { return int(math.Float64bits(x) >> 52 & 0x7ff) }

func onNegate(t *thread, f *frame, code uint32) { t.beforeParsing(t.operand(f, Decode(code).B)) }

func onNils(t *thread, _ *frame, code uint32) {
	in := Decode(code)
	t.charge(max(in.B-in.A, 0) / valuesPerOne)
}

func onVararg(t *thread, f *frame, code uint32) {
	t.charge(max(f.NArgs, Decode(code).B) / valuesPerOne)
}

func onCall(t *thread, f *frame, code uint32) {
	if in := Decode(code); in.B == 0 { // The call passes all the values up to the top of the stack.
		t.charge(max(t.reg.top-f.LocalBase-in.A, 0) / valuesPerOne)
	}
	if t.reg.hasGrown() {
		t.registersGrew()
	}
}

func onLeave(t *thread, f *frame, code uint32) {
	t.charge(int(f.Fn.Proto.NumUsedRegisters) / clearedPerOne)
	onCall(t, f, code)
	onClose(t, f, code)
}

// registersGrew counts the memory of a thread's new registers. gopher-lua adds registers whenever it needs
// more, up to Config.Registers, and this function makes each step double them.
func (t *thread) registersGrew() {
	added := len(t.reg.array) - t.reg.growBy
	t.reg.growBy = len(t.reg.array)
	t.allocate(added * slotBytes)
}

// onClose charges for the list of open upvalues, which gopher-lua searches from its start.
func onClose(t *thread, _ *frame, _ uint32) {
	if t.uvcache != nil {
		t.charge(t.openUpvalues() / upvaluesPerOne)
	}
}

func onClosure(t *thread, f *frame, code uint32) {
	if captured := int(f.Fn.Proto.FunctionPrototypes[Decode(code).Wide()].NumUpvalues); captured > 0 {
		t.charge(captured * t.openUpvalues() / upvaluesPerOne)
		t.allocate(captured * (pointerBytes + upvalueBytes))
	}
	t.allocate(functionBytes)
}
