package syntax

import "github.com/yuin/gopher-lua/ast"

var blockEnds = wordSet("end else elseif until " + endToken)

// statements reads up to the end of the current block.
func (p *parser) statements() (block []ast.Stmt) {
	p.descend()
	outer := p.load.chain
	for !blockEnds[p.token.kind] && p.token.kind != "return" {
		p.load.chain = 0
		switch {
		case p.accept(";"):
		case p.token.kind == "::":
			block = append(block, p.labels()...)
		default:
			block = append(block, p.statement())
		}
	}
	if p.token.kind == "return" {
		block = append(block, p.returnStatement())
	}
	p.load.chain = outer
	p.ascend()
	return block
}

// block reads statements in a scope of their own, which starts with these locals.
func (p *parser) block(locals ...string) []ast.Stmt {
	p.openBlock()
	p.declare(locals...)
	block := p.statements()
	p.closeBlock()
	return block
}

func (p *parser) statement() ast.Stmt {
	switch line := p.token.line; {
	case p.accept("if"):
		stmt := p.branches()
		p.expectClosing("end", "if", line)
		return stmt
	case p.accept("do"):
		block := p.block()
		p.expectClosing("end", "do", line)
		return do(line, block...)
	case p.accept("while"):
		return p.loop(line, p.whileLoop)
	case p.accept("repeat"):
		return p.loop(line, p.repeatLoop)
	case p.accept("for"):
		return p.loop(line, p.forLoop)
	case p.accept("function"):
		return p.functionStatement(line)
	case p.accept("local"):
		return p.localStatement(line)
	case p.accept("break"):
		return p.jumpTo(breakLabel, line)
	case p.accept("goto"):
		return p.jumpTo(p.name(), line)
	}
	return p.callOrAssignment()
}

func (p *parser) condition() ast.Expr { return p.opaque(p.expression()) }

// branches reads what follows an "if" or an "elseif", up to the "end".
func (p *parser) branches() ast.Stmt {
	p.countBranch()
	stmt := at(p.lastLine, &ast.IfStmt{})
	stmt.Condition = p.condition()
	p.expect("then")
	stmt.Then = p.block()
	switch {
	case p.accept("elseif"):
		p.openBlock()
		stmt.Else = []ast.Stmt{p.branches()}
		p.closeBlock()
	case p.accept("else"):
		stmt.Else = p.block()
	}
	return stmt
}

func (p *parser) returnStatement() ast.Stmt {
	stmt := at(p.next().line, &ast.ReturnStmt{})
	if !blockEnds[p.token.kind] && p.token.kind != ";" {
		stmt.Exprs = p.expressions()
	}
	p.accept(";")
	return stmt
}

func (p *parser) functionStatement(line int) ast.Stmt {
	target := p.reference(p.name())
	for p.accept(".") {
		p.lengthenChain()
		target = p.index(target, p.text(p.name()))
	}
	var self []string
	if p.accept(":") {
		target, self = p.index(target, p.text(p.name())), []string{"self"}
	}
	p.checkWritable(target)
	return p.assign(line, target, p.body(line, self...))
}

func (p *parser) localStatement(line int) ast.Stmt {
	if p.accept("function") {
		name := p.name()
		p.declare(name)
		return at(line, &ast.LocalAssignStmt{Names: []string{name}, Exprs: []ast.Expr{p.body(line)}})
	}
	var names []string
	var readOnly []bool
	for more := true; more; more = p.accept(",") {
		names, readOnly = append(names, p.name()), append(readOnly, p.attribute())
	}
	var values []ast.Expr
	if p.accept("=") {
		values = p.expressions()
	}
	p.declare(names...)
	for i, v := range p.fn.locals[len(p.fn.locals)-len(names):] {
		v.readOnly, v.term = readOnly[i], term{}
		p.assignTerm(v, values, i)
	}
	return local(line, names, values)
}

// attribute reports whether the name that was just read is <const>.
func (p *parser) attribute() bool {
	if !p.accept("<") {
		return false
	}
	name := p.name()
	p.expect(">")
	switch name {
	case "const":
	case "close":
		failAt(p.lastLine, "<close> variables are not supported; run the code with pcall, and clean up after it")
	default:
		failAt(p.lastLine, "unknown attribute %s", quote(name))
	}
	return true
}

// local returns a declaration of locals. In "local f = function() f() end" the inner f is an outer
// variable, but the compiler treats the statement as "local function f" unless it has a second value.
func local(line int, names []string, values []ast.Expr) ast.Stmt {
	if len(names) == 1 && len(values) == 1 {
		if _, isFunction := values[0].(*ast.FunctionExpr); isFunction {
			values = append(values, at(line, &ast.NilExpr{}))
		}
	}
	return at(line, &ast.LocalAssignStmt{Names: names, Exprs: values})
}
