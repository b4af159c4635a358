package syntax

import "github.com/yuin/gopher-lua/ast"

const (
	concatPriority = 8
	unaryPriority  = 11
)

// priorities has the precedence of each binary operator. A higher number binds tighter.
var priorities = map[string]int{
	"or": 1, "and": 2,
	"<": 3, ">": 3, "<=": 3, ">=": 3, "==": 3, "~=": 3,
	"|": 4, "~": 5, "&": 6, "<<": 7, ">>": 7,
	"..": concatPriority,
	"+":  9, "-": 9,
	"*": 10, "/": 10, "//": 10, "%": 10,
	"^": unaryPriority + 1,
}

// expression reads an expression, whose operators are counted against maxChain afresh.
func (p *parser) expression() ast.Expr {
	outer := p.load.chain
	p.load.chain = 0
	e := p.operation(0)
	p.load.chain = outer
	return e
}

func (p *parser) expressions() []ast.Expr {
	list := []ast.Expr{p.expression()}
	for p.accept(",") {
		list = append(list, p.expression())
	}
	return list
}

// operation reads an expression up to the first binary operator whose priority is not above limit.
func (p *parser) operation(limit int) ast.Expr {
	p.descend()
	left := p.unary()
	for priorities[p.token.kind] > limit {
		p.lengthenChain()
		switch operator := p.next(); operator.kind {
		case "..":
			left = p.concatenation(operator.line, left)
		case "^":
			left = p.binary(operator, left, p.operation(unaryPriority))
		default:
			left = p.binary(operator, left, p.operation(priorities[operator.kind]))
		}
	}
	p.ascend()
	return left
}

func (p *parser) unary() ast.Expr {
	kind, line := p.token.kind, p.token.line
	if kind != "not" && kind != "-" && kind != "#" && kind != "~" {
		return p.simple()
	}
	p.next()
	operand := p.operation(unaryPriority)
	switch kind {
	case "not":
		return at(line, &ast.UnaryNotOpExpr{Expr: p.opaque(operand)})
	case "#":
		return p.named(at(line, &ast.UnaryLenOpExpr{Expr: operand}), operand)
	case "~":
		return p.unaryArithmetic(line, Complement, operand)
	}
	return p.unaryArithmetic(line, Negation, operand)
}

func (p *parser) binary(operator token, left, right ast.Expr) ast.Expr {
	switch kind, line := operator.kind, operator.line; kind {
	case "and", "or":
		p.countBranch()
		choice := p.newTerm("", right)
		if kind == "or" { // The left operand of "and" is the result only if it is no number.
			choice.addInput(p.termOf(left))
		}
		return p.withTerm(at(line, &ast.LogicalOpExpr{Operator: kind, Lhs: p.opaque(left), Rhs: right}), choice)
	case "<", ">", "<=", ">=", "==", "~=":
		p.countBranch()
		return at(line, &ast.RelationalOpExpr{Operator: kind, Lhs: left, Rhs: right})
	}
	return p.arithmetic(operator.line, operator.kind, left, right)
}

// concatenation turns a whole run of ".." into a single call.
func (p *parser) concatenation(line int, first ast.Expr) ast.Expr {
	parts := []ast.Expr{first, p.operation(concatPriority)}
	for p.accept("..") {
		p.lengthenChain()
		parts = append(parts, p.operation(concatPriority))
	}
	return p.operatorCall(line, "..", parts...)
}

// operatorCall returns a call that replaces an operator which the VM lacks or gets wrong.
func (p *parser) operatorCall(line int, operator string, operands ...ast.Expr) ast.Expr {
	call := at(line, &ast.FuncCallExpr{Func: p.standIn(line), Args: operands, AdjustRet: true})
	p.note(call.Func).Operator = operator
	note := p.note(call)
	for _, operand := range operands {
		setSingle(operand, true)
		note.Arguments = append(note.Arguments, p.describe(operand))
	}
	return call
}

// setSingle sets whether a call or "..." is truncated to its first value.
func setSingle(e ast.Expr, single bool) { *singleFlag(e) = single }

func isMultiple(e ast.Expr) bool { return !*singleFlag(e) }

// singleFlag returns a pointer to the flag that limits an expression to one value. For an expression that always
// has one value, it returns a dummy flag that is true.
func singleFlag(e ast.Expr) *bool {
	switch e := e.(type) {
	case *ast.FuncCallExpr:
		return &e.AdjustRet
	case *ast.Comma3Expr:
		return &e.AdjustRet
	}
	return new(true)
}
