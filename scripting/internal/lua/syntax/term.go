package syntax

import "github.com/yuin/gopher-lua/ast"

// A subtypes value is the set of subtypes (integer, float or unknown) that a number may have in C Lua, judging by
// the source alone.
type subtypes uint8

const (
	integerSubtype subtypes = 1 << iota // It comes from an integer numeral or a bit operator.
	floatSubtype                        // It comes from a float numeral, / or ^.
	unknownSubtype                      // It comes from a parameter, a field, a global or a call.
)

// A term is a node in the data-flow graph of a script's numbers: a numeral, an operator, or a choice among values.
// A local is a choice among all the values that are ever assigned to it, so the graph is valid no matter which
// branches run and which closures are called.
type term struct {
	node     ast.Expr
	operator string  // empty for a numeral or a choice
	integer  Integer // the value of a large numeral, or 0
	inputs   []*term // an operator's operands, or a choice's values
	users    []*term // the terms that have this term among their inputs
	subtypes subtypes

	// These are set by markExactOperators, and are explained at Exact.
	result           Result
	wraps, feedsBits bool
}

// termOf returns a term of unknown subtype for an expression that has none.
func (p *parser) termOf(e ast.Expr) *term {
	if t := p.terms[e]; t != nil {
		return t
	}
	return &term{subtypes: unknownSubtype}
}

func (p *parser) withTerm(e ast.Expr, t *term) ast.Expr {
	p.terms[e] = t
	return e
}

// newTerm returns an operator, or a choice if the operator is empty.
func (p *parser) newTerm(operator string, inputs ...ast.Expr) *term {
	t := &term{operator: operator}
	for _, input := range inputs {
		t.addInput(p.termOf(input))
	}
	return t
}

// addInput also updates every term that depends on t. A set of subtypes only grows, so
// the work for a whole script is linear in its size.
func (t *term) addInput(input *term) {
	t.inputs, input.users = append(t.inputs, input), append(input.users, t)
	for grown := t.widen(input, nil); len(grown) > 0; grown = grown[1:] {
		for _, user := range grown[0].users {
			grown = user.widen(grown[0], grown)
		}
	}
}

// widen updates t's subtypes from the subtypes of input, and appends t to grown if t's subtypes changed.
func (t *term) widen(input *term, grown []*term) []*term {
	before := t.subtypes
	switch {
	case t.operator == "":
		t.subtypes |= input.subtypes
	case bitOperators[t.operator]:
		t.subtypes = integerSubtype
	case t.operator == "/" || t.operator == "^":
		t.subtypes = floatSubtype
	case len(t.inputs) == 2:
		x, y := t.inputs[0].subtypes, t.inputs[1].subtypes
		t.subtypes |= (x|y)&floatSubtype | x&y&integerSubtype
		if x&^floatSubtype != 0 && y&^floatSubtype != 0 {
			t.subtypes |= (x | y) & unknownSubtype
		}
	case t.operator == Negation:
		t.subtypes |= input.subtypes
	}
	if t.subtypes == before {
		return grown
	}
	return append(grown, t)
}

// assignTerm adds the i-th value of an assignment to a local's term. The local is nil for
// a global or a field.
func (p *parser) assignTerm(v *variable, values []ast.Expr, i int) {
	switch {
	case v == nil:
	case i < len(values):
		v.term.addInput(p.termOf(values[i]))
	case len(values) > 0 && isMultiple(values[len(values)-1]):
		v.term.addInput(p.termOf(nil))
	}
}
