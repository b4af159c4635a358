package syntax

// Every number that a script keeps is a double, but Lua's integers have 64 bits. So
// the operators whose results depend on low bits (the bit operators, % and //), and
// the arithmetic that leads up to them in the same expression, are marked as exact.
// The VM passes 64-bit integers between those. All other arithmetic stays as it is.

import (
	"math"
	"strconv"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

// Integer is a whole number of 2^53 or more in size, on its way to an exact operator.
// No script ever gets hold of one.
type Integer int64

// Type implements lua.LValue.
func (Integer) Type() lua.LValueType { return lua.LTNumber }

func (n Integer) String() string { return strconv.FormatInt(int64(n), 10) }

// SafeLimit is the size from which a double may be another whole number that was rounded.
const SafeLimit = 1 << 53

// IsSafe reports whether a number is below [SafeLimit] in size.
func IsSafe(x float64) bool { return math.Abs(x) < SafeLimit }

// A subtype is what the source alone tells of a number.
type subtype uint8

const (
	eitherSubtype  subtype = iota
	floatSubtype           // it comes of a float's numeral, of / or of ^
	integerSubtype         // it comes of a bit operator
)

var bitOperators = map[string]bool{"&": true, "|": true, "~": true, "<<": true, ">>": true, Complement: true}

// A term is what the parser knows of a numeric expression.
type term struct {
	subtype  subtype
	operator string // if it could be exact
	operands [2]ast.Expr
	integer  Integer // a large numeral's value, or 0
}

func (p *parser) describeTerm(e ast.Expr, t term) ast.Expr {
	if t != (term{}) {
		p.terms[e] = t
	}
	return e
}

func (p *parser) isFloat(e ast.Expr) bool { return p.terms[e].subtype == floatSubtype }

// numeral returns the constant for a token.
func (p *parser) numeral(t token) ast.Expr {
	n, isInteger := parseInteger(t.raw)
	switch {
	case !isInteger:
		return p.describeTerm(p.number(t.number), term{subtype: floatSubtype})
	case !IsSafe(t.number):
		return p.largeInteger(Integer(n))
	}
	return p.number(t.number)
}

// largeInteger is a rounded double unless an exact operator takes it.
func (p *parser) largeInteger(n Integer) ast.Expr {
	return p.describeTerm(p.hidden(p.lastLine, lua.LNumber(n)), term{integer: n})
}

func (p *parser) subtypeOf(operator string, left, right ast.Expr) subtype {
	switch {
	case bitOperators[operator]:
		return integerSubtype
	case operator == "/" || operator == "^" || p.isFloat(left) || p.isFloat(right):
		return floatSubtype
	}
	return max(p.terms[left].subtype, p.terms[right].subtype)
}

// arithmetic does the folding itself, since the compiler's would lose a -0.
func (p *parser) arithmetic(line int, operator string, left, right ast.Expr) ast.Expr {
	t := term{subtype: p.subtypeOf(operator, left, right)}
	x, leftKnown := p.numberOf(left)
	y, rightKnown := p.numberOf(right)
	if leftKnown && rightKnown {
		z, folds := fold(operator, x, y)
		if folds && (t.subtype == floatSubtype || IsSafe(x) && IsSafe(y) && IsSafe(z)) {
			return p.describeTerm(p.number(z), t)
		}
		left = p.opaque(left)
	}
	node := &ast.ArithmeticOpExpr{Operator: operator, Lhs: left, Rhs: right}
	if bitOperators[operator] || operator == "//" {
		node.Operator = "+" // The compiler lacks these, so the note has the operator.
	}
	t.operator, t.operands = operator, [2]ast.Expr{left, right}
	return p.finishTerm(p.named(at(line, node), left, right), t)
}

func fold(operator string, x, y float64) (z float64, folds bool) {
	switch operator {
	case "+":
		return x + y, true
	case "-":
		return x - y, true
	case "*":
		return x * y, true
	case "/":
		return x / y, true
	case "^":
		return math.Pow(x, y), true
	}
	return 0, false
}

// unaryArithmetic is for Negation and Complement.
func (p *parser) unaryArithmetic(line int, operator string, operand ast.Expr) ast.Expr {
	t := term{subtype: p.subtypeOf(operator, operand, nil)}
	if number, known := p.numberOf(operand); known && operator == Negation {
		if n := p.terms[operand].integer; n != 0 && n != math.MinInt64 {
			return p.largeInteger(-n)
		}
		return p.describeTerm(p.number(-number), t)
	}
	operand = p.opaque(operand)
	t.operator, t.operands[0] = operator, operand
	return p.finishTerm(p.named(at(line, &ast.UnaryMinusOpExpr{Expr: operand}), operand), t)
}

// finishTerm makes an operator exact if its own result calls for that.
func (p *parser) finishTerm(e ast.Expr, t term) ast.Expr {
	if t.subtype == floatSubtype {
		if t.operator == "//" {
			p.note(e).Operator = FloatFloorDivision
		}
		return p.describeTerm(e, term{subtype: floatSubtype})
	}
	p.describeTerm(e, t)
	if wraps := t.subtype == integerSubtype || t.operator == "%"; wraps || t.operator == "//" {
		p.makeExact(e, wraps)
	}
	return e
}

// makeExact marks an operator, and all the arithmetic that gives it its operands.
func (p *parser) makeExact(e ast.Expr, wraps bool) {
	t, note := p.terms[e], p.note(e)
	if note.Operator != "" && (note.Wraps || !wraps) {
		return
	}
	note.Operator, note.Wraps = t.operator, wraps
	for _, operand := range t.operands {
		switch inner := p.terms[operand]; {
		case inner.integer != 0:
			p.note(operand).Constant = inner.integer
		case inner.operator != "":
			p.note(operand).Inner = true
			p.makeExact(operand, wraps)
		}
	}
}
