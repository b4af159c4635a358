package syntax

// Every number that a script keeps is a double, but Lua's integers have 64 bits. This file chooses which operators
// of a script are exact, which means that the VM passes 64-bit integers between them. The exact operators are those
// whose results depend on low bits (the bit operators, %, // and math.fmod), and the arithmetic that calculates
// their operands. All other arithmetic is done in floats.

import (
	"slices"
	"strconv"

	lua "github.com/yuin/gopher-lua"
)

// Integer is a whole number of 2^53 or more in size, on its way to an exact operator.
// No script can get hold of an Integer.
type Integer int64

// Type implements lua.LValue.
func (Integer) Type() lua.LValueType { return lua.LTNumber }

func (n Integer) String() string { return strconv.FormatInt(int64(n), 10) }

// Result says where the result of an exact operator goes.
type Result uint8

// The places that a result can go.
const (
	ToScript   Result = iota // The script sees it as a double.
	ToExact                  // It is an operand of another exact operator, and keeps its 64 bits.
	ToFloating               // It is an operand of float arithmetic, for which Lua rounds it too.
)

// Exact describes an exact operator.
type Exact struct {
	Result Result
	// Wraps says that the operator wraps around at 64 bits, instead of going on in floats.
	Wraps bool
	// FeedsBits says that the result may reach a bit operator, directly or through locals.
	FeedsBits bool
	// MayBeFloat says that an operand may be a float, judging by the source: it may come from a float numeral, / or
	// ^.
	MayBeFloat bool
}

var bitOperators = map[string]bool{"&": true, "|": true, "~": true, "<<": true, ">>": true, Complement: true}

// markExactOperators runs after the whole script is read, when all assignments are known.
func (p *parser) markExactOperators() {
	feeding := slices.DeleteFunc(slices.Clone(p.operators), func(t *term) bool { return !bitOperators[t.operator] })
	for ; len(feeding) > 0; feeding = feeding[1:] {
		if t := feeding[0]; !t.feedsBits && t.subtypes != floatSubtype {
			t.feedsBits, feeding = true, append(feeding, t.inputs...)
		}
	}
	for _, t := range slices.Backward(p.operators) { // Each operator comes before its operands.
		if t.subtypes == floatSubtype {
			p.markFloatOperator(t)
		} else {
			p.markWholeOperator(t)
		}
	}
}

func (p *parser) markFloatOperator(t *term) {
	if t.operator == "//" {
		p.note(t.node).Operator = FloatFloorDivision
	}
	for _, operand := range t.inputs {
		// In (a * b) % 2^32, Lua wraps a product of integers before it makes a float of it.
		operand.result = ToFloating
		operand.wraps = operand.subtypes == integerSubtype && (t.operator == "%" || t.operator == Fmod)
	}
}

func (p *parser) markWholeOperator(t *term) {
	operands, wraps := t.inputs, t.wraps || t.operator == "%" || bitOperators[t.operator]
	if t.operator == Fmod {
		operands, wraps = operands[:1], wraps || operands[0].subtypes == integerSubtype
	} else if !wraps && !t.feedsBits && t.result != ToExact && t.operator != "//" {
		return
	}
	note := p.note(t.node)
	note.Operator, note.Exact = t.operator, Exact{t.result, wraps, t.feedsBits, t.subtypes&floatSubtype != 0}
	for _, operand := range operands {
		if operand.result, operand.wraps = ToExact, wraps; operand.integer != 0 {
			p.note(operand.node).Constant = operand.integer
		}
	}
}
