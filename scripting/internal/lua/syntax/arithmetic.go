package syntax

import (
	"math"
	"strings"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/tickwire/tickwire/scripting/internal/lua/numeric"
)

var foldedOperators = wordSet("+ - * / ^")

// numeral returns the constant for a token.
func (p *parser) numeral(t token) ast.Expr {
	n, isInteger := numeric.ParseInteger(t.raw)
	switch {
	case !isInteger:
		return p.withTerm(p.number(t.number), &term{subtypes: floatSubtype})
	case !numeric.IsSafe(t.number):
		return p.largeInteger(Integer(n))
	}
	return p.withTerm(p.number(t.number), &term{subtypes: integerSubtype})
}

// largeInteger returns a constant that is a rounded double unless an exact operator takes it.
func (p *parser) largeInteger(n Integer) ast.Expr {
	e := p.hidden(p.lastLine, lua.LNumber(n))
	return p.withTerm(e, &term{node: e, subtypes: integerSubtype, integer: n})
}

// arithmetic folds constants itself, since the compiler's folding would lose a -0.
func (p *parser) arithmetic(line int, operator string, left, right ast.Expr) ast.Expr {
	t := p.newTerm(operator, left, right)
	x, leftKnown := p.numberOf(left)
	y, rightKnown := p.numberOf(right)
	if leftKnown && rightKnown {
		if foldedOperators[operator] {
			if z := numeric.Operators[operator](x, y); t.subtypes == floatSubtype || numeric.IsSafe(x) && numeric.IsSafe(y) && numeric.IsSafe(z) {
				return p.withTerm(p.number(z), &term{subtypes: t.subtypes})
			}
		}
		left = p.opaque(left)
	}
	node := &ast.ArithmeticOpExpr{Operator: operator, Lhs: left, Rhs: right}
	if bitOperators[operator] || operator == "//" {
		node.Operator = "+" // The compiler lacks these operators, so the note names the real one.
	}
	return p.addOperator(p.named(at(line, node), left, right), t)
}

// unaryArithmetic returns the node for Negation or Complement.
func (p *parser) unaryArithmetic(line int, operator string, operand ast.Expr) ast.Expr {
	t := p.newTerm(operator, operand)
	if number, known := p.numberOf(operand); known && operator == Negation {
		if n := t.inputs[0].integer; n != 0 && n != math.MinInt64 {
			return p.largeInteger(-n)
		}
		return p.withTerm(p.number(-number), &term{subtypes: t.subtypes})
	}
	operand = p.opaque(operand)
	return p.addOperator(p.named(at(line, &ast.UnaryMinusOpExpr{Expr: operand}), operand), t)
}

// guardFmod wraps the divisor in the operator [Fmod], if the call has two arguments and its function is named fmod.
func (p *parser) guardFmod(call *ast.FuncCallExpr) {
	if len(call.Args) != 2 || !strings.HasSuffix(p.describe(call.Func), quote("fmod")) {
		return
	}
	t := p.newTerm(Fmod, call.Args...)
	guard := at(p.lastLine, &ast.UnaryMinusOpExpr{Expr: p.opaque(call.Args[1])})
	call.Args[1] = p.addOperator(p.named(guard, call.Args...), t)
	p.note(guard).Operator, p.terms[call] = Fmod, t
}

func (p *parser) addOperator(node ast.Expr, t *term) ast.Expr {
	t.node, p.operators = node, append(p.operators, t)
	return p.withTerm(node, t)
}
