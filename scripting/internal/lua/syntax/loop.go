package syntax

import (
	"math"

	"github.com/yuin/gopher-lua/ast"
)

// A for loop keeps three hidden values in registers. forRegisters has names for the three registers that the
// compiler reserves, and forValues for the three locals in which the parser prepares the values.
var (
	forRegisters = []string{"(for)", "(for)", "(for)"}
	forValues    = []string{"(for 1)", "(for 2)", "(for 3)"}
)

func (p *parser) whileLoop(line int) []ast.Stmt {
	condition := p.condition()
	return []ast.Stmt{at(line, &ast.WhileStmt{Condition: condition, Stmts: p.loopBody("while", line)})}
}

func (p *parser) loopBody(keyword string, line int, locals ...string) []ast.Stmt {
	p.expect("do")
	block := p.block(locals...)
	p.expectClosing("end", keyword, line)
	return block
}

func (p *parser) repeatLoop(line int) []ast.Stmt {
	p.openBlock()
	stmt := at(line, &ast.RepeatStmt{Stmts: p.statements()})
	p.expectClosing("until", "repeat", line)
	stmt.Condition = p.condition()
	p.closeBlock()
	return []ast.Stmt{stmt}
}

func (p *parser) forLoop(line int) []ast.Stmt {
	names := []string{p.name()}
	if p.accept("=") {
		return p.numericFor(line, names[0])
	}
	if p.token.kind != "," && p.token.kind != "in" {
		p.expected("'=' or 'in'")
	}
	for p.accept(",") {
		names = append(names, p.name())
	}
	p.expect("in")
	// Left to itself, the compiler evaluates as many values as the loop has names.
	prepare, values := p.prepareFor(line, p.expressions())
	loop := at(line, &ast.GenericForStmt{Names: names, Exprs: values, Stmts: p.forBody(line, names...)})
	return []ast.Stmt{prepare, loop}
}

func (p *parser) prepareFor(line int, values []ast.Expr) (prepare ast.Stmt, prepared []ast.Expr) {
	p.declare(forValues...)
	for _, name := range forValues {
		prepared = append(prepared, ident(line, name))
	}
	return local(line, forValues, values), prepared
}

func (p *parser) forBody(line int, names ...string) []ast.Stmt {
	p.declare(forRegisters...)
	return p.loopBody("for", line, names...)
}

// numericFor reads a numeric for. The VM's loop accepts a step of 0, refuses strings and rounds its first
// value, so it is used unchecked only with small whole constants.
func (p *parser) numericFor(line int, name string) []ast.Stmt {
	start := p.expression()
	p.expect(",")
	limit := p.expression()
	var step ast.Expr
	if p.accept(",") {
		step = p.expression()
	} else {
		step = p.number(1)
	}
	if by, _ := p.numberOf(step); by != 0 && p.isSmallWhole(start) && p.isSmallWhole(limit) && p.isSmallWhole(step) {
		return []ast.Stmt{at(line, &ast.NumberForStmt{Name: name, Init: start, Limit: limit, Step: step, Stmts: p.forBody(line, name)})}
	}
	check := p.operatorCall(line, ForCheck, start, limit, step)
	setSingle(check, false)
	prepare, values := p.prepareFor(line, []ast.Expr{check})
	loop := at(line, &ast.NumberForStmt{Name: name, Init: values[0], Limit: values[1], Step: values[2], Stmts: p.forBody(line, name)})
	p.note(loop).Entered = true
	p.countBranch()
	return []ast.Stmt{prepare, at(line, &ast.IfStmt{Condition: values[0], Then: []ast.Stmt{loop}})}
}

func (p *parser) isSmallWhole(e ast.Expr) bool {
	number, known := p.numberOf(e)
	return known && math.Float64bits(number) == math.Float64bits(float64(int32(number)))
}
