package compiler

import (
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/lua/syntax"
)

// An emitter is the part of a translator that adds registers and steps to the program.
type emitter struct {
	entry    *segment   // runs first, and gets the row's entity and fields
	segments []*segment // in the order in which they get their first step
	size     int        // the number of steps
	self     Value

	known     map[step][]knownStep // by the step without its result and its exit
	constants map[uint64]register  // by their bits
	fixed     map[register]lua.LValue
	boxes     map[lua.LValue]float64 // of program.objects
	names     map[lua.LValue]string  // what the script calls a constant, for messages
}

type knownStep struct {
	segment *segment
	out     register
}

func (t *translator) begin() {
	t.program = &program{registers: []float64{none: boxNil()}, uniform: map[register]bool{none: true}, ordered: t.needsOrder}
	t.emitter = emitter{
		entry: &segment{}, known: map[step][]knownStep{}, constants: map[uint64]register{nilBits: none},
		fixed: map[register]lua.LValue{none: lua.LNil}, boxes: map[lua.LValue]float64{}, names: map[lua.LValue]string{},
	}
	t.fields, t.owners, t.unrounded = map[fieldKey]*field{}, map[register]register{}, map[register]register{}
	t.self = Value{at: t.newRegister(), types: tEntity}
	t.emitIn(t.entry, step{op: opSelf, out: t.self.at})
}

func (t *translator) newRegister() register {
	t.registers = append(t.registers, 0)
	return register(len(t.registers) - 1)
}

func (t *translator) newExit(reason string) int32 {
	t.exits = append(t.exits, exit{Obstacle: *t.obstacle(reason)})
	return int32(len(t.exits) - 1)
}

func (t *translator) place(g *segment) {
	if !g.placed {
		g.placed, t.segments = true, append(t.segments, g)
	}
}

// follow ends a segment, and returns a new one that comes after it.
func (t *translator) follow(g *segment) *segment {
	g.next = newSegment(g)
	return g.next
}

func (t *translator) emitIn(g *segment, s step) {
	t.place(g)
	g.steps = append(g.steps, s)
	t.size++
	t.entangled = t.entangled || s.op.entangles()
}

func (t *translator) emit(s step) { t.emitIn(t.segment, s) }

// add adds a step to the present path, and returns its result. reason describes the step's exit, if it has one.
func (t *translator) add(s step, reason string) register {
	if s.op.mayJump() {
		s.target = t.newExit(reason)
	}
	if !s.op.isTest() && s.op != opWrite {
		s.out = t.newRegister()
	}
	t.emit(s)
	return s.out
}

// addOnce is like add, for a step whose result depends only on its operands. It reuses an equal step that every row
// has passed already. Arithmetic that is the same in every row goes into the prologue.
func (t *translator) addOnce(s step, reason string) register {
	for _, k := range t.known[s] {
		if commonDominator(k.segment, t.segment) == k.segment {
			return k.out
		}
	}
	k := knownStep{segment: t.segment}
	if s.op.isArithmetic() && t.uniform[s.a] && t.uniform[s.b] {
		k = knownStep{t.entry, t.newRegister()}
		hoisted := s
		hoisted.out, t.uniform[k.out] = k.out, true
		t.prologue = append(t.prologue, &hoisted)
	} else {
		k.out = t.add(s, reason)
	}
	t.known[s] = append(t.known[s], k)
	return k.out
}

// apply adds an arithmetic step.
func (t *translator) apply(o op, a, b register) register {
	return t.addOnce(step{op: o, a: a, b: b}, "")
}

// require makes the rows exit in which a condition does not hold.
func (t *translator) require(c condition, reason string) {
	switch holds, isKnown := t.decide(c); {
	case !isKnown:
		t.addOnce(step{op: c.op, a: c.a.at, b: c.b.at}, reason)
	case !holds:
		t.refuse("%s", reason)
	}
}

func (t *translator) constantRegister(x float64) register {
	r, exists := t.constants[math.Float64bits(x)]
	if !exists {
		r = t.newRegister()
		t.registers[r], t.uniform[r], t.constants[math.Float64bits(x)] = x, true, r
	}
	return r
}

// boxObject returns the box of a constant that is a string, a table, a function or a userdata.
func (t *translator) boxObject(lv lua.LValue) float64 {
	x, exists := t.boxes[lv]
	if !exists {
		x = box(tagObject, len(t.objects))
		t.boxes[lv], t.objects = x, append(t.objects, lv)
	}
	return x
}

// constant returns the value of something that is the same in every row and every run.
func (t *translator) constant(lv lua.LValue) Value {
	v := Value{types: tObject, sample: lv}
	var x float64
	switch lv := lv.(type) {
	case *lua.LNilType:
		return nilValue
	case syntax.Integer:
		t.refuse("it calculates with an integer of more than 53 bits")
	case lua.LNumber:
		x, v.types = boxNumber(float64(lv)), tNumber
	case lua.LBool:
		x, v.types = boxBool(bool(lv)), tFalse<<bit(bool(lv))
	case lua.LString:
		x, v.types = t.boxObject(lv), tName
	default:
		x = t.boxObject(lv)
	}
	v.at = t.constantRegister(x)
	t.fixed[v.at] = lv
	return v
}

func (t *translator) constantNumber(x float64) Value { return t.constant(lua.LNumber(x)) }

// fixedValue returns the Lua value of a constant, and Go's nil for any other value.
func (t *translator) fixedValue(v Value) lua.LValue {
	if v.kind != plain {
		return nil
	}
	return t.fixed[v.at]
}

// opaque returns a new value that consists only of its form and its parts.
func (t *translator) opaque(f form, parts ...Value) Value {
	return Value{at: t.constantRegister(math.Float64frombits(opaqueBits)), types: tForm, form: f, parts: parts, unshared: true}
}
