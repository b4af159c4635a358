package syntax

import "github.com/yuin/gopher-lua/ast"

func (p *parser) simple() ast.Expr {
	switch p.token.kind {
	case numberToken:
		return p.numeral(p.next())
	case stringToken:
		return p.text(p.next().text)
	case "nil":
		return at(p.next().line, &ast.NilExpr{})
	case "true":
		return at(p.next().line, &ast.TrueExpr{})
	case "false":
		return at(p.next().line, &ast.FalseExpr{})
	case "...":
		if !p.fn.variadic {
			p.fail("cannot use '...' outside a vararg function")
		}
		return at(p.next().line, &ast.Comma3Expr{})
	case "{":
		return p.table()
	case "function":
		return p.body(p.next().line)
	}
	e, _ := p.suffixed()
	return e
}

// suffixed reads a name or an expression in parentheses, and the field accesses and calls that follow. The result
// enclosed is true if nothing follows the parentheses. Such an expression can be neither assigned to nor used as a
// statement.
func (p *parser) suffixed() (e ast.Expr, enclosed bool) {
	switch line := p.token.line; {
	case p.token.kind == nameToken:
		e = p.reference(p.name())
	case p.accept("("):
		e, enclosed = p.operation(0), true
		setSingle(e, true)
		p.expectClosing(")", "(", line)
	default:
		p.fail("unexpected symbol")
	}
	for longer := p.suffix(e); longer != nil; longer = p.suffix(e) {
		p.lengthenChain()
		e, enclosed = longer, false
	}
	return e, enclosed
}

// suffix reads one field access or call after e, and returns nil if none follows.
func (p *parser) suffix(e ast.Expr) ast.Expr {
	switch p.token.kind {
	case ".":
		p.next()
		return p.index(e, p.text(p.name()))
	case "[":
		return p.index(e, p.key())
	case ":":
		p.next()
		method := p.name()
		p.listConstant(method)
		call := p.call(&ast.FuncCallExpr{Receiver: e, Method: method})
		p.note(call).Operands = [2]string{"method " + quote(method), p.describe(e)}
		return call
	case "(", "{", stringToken:
		call := &ast.FuncCallExpr{Func: e}
		p.named(p.call(call), e)
		p.guardFmod(call)
		return call
	}
	return nil
}

func (p *parser) key() ast.Expr {
	p.expect("[")
	key := p.expression()
	p.expect("]")
	return key
}

// index returns object[key]. It hides a constant object, which the compiler cannot assign into.
func (p *parser) index(object, key ast.Expr) ast.Expr {
	return p.named(at(p.lastLine, &ast.AttrGetExpr{Object: p.opaque(object), Key: key}), object)
}

// call reads the arguments of a call.
func (p *parser) call(call *ast.FuncCallExpr) ast.Expr {
	line := p.token.line
	switch {
	case p.token.kind == "{", p.token.kind == stringToken:
		p.descend()
		call.Args = []ast.Expr{p.simple()}
		p.ascend()
	case p.accept("("):
		if p.token.kind != ")" {
			call.Args = p.expressions()
		}
		p.expectClosing(")", "(", line)
	default:
		p.expected("function arguments")
	}
	return at(line, call)
}

// body reads a function's parameters and block. The given parameters, such as self, come first.
func (p *parser) body(line int, parameters ...string) ast.Expr {
	p.openFunction(line)
	p.declare(parameters...)
	p.expect("(")
	for more := p.token.kind != ")"; more; more = !p.fn.variadic && p.accept(",") {
		switch {
		case p.accept("..."):
			p.fn.variadic = true
		case p.token.kind == nameToken:
			parameters = append(parameters, p.name())
			p.declare(parameters[len(parameters)-1])
		default:
			p.expected("<name> or '...'")
		}
	}
	p.expect(")")
	fn := at(line, &ast.FunctionExpr{ParList: &ast.ParList{Names: parameters, HasVargs: p.fn.variadic}, Stmts: p.statements()})
	p.expectClosing("end", "function", line)
	fn.SetLastLine(p.lastLine)
	p.closeFunction()
	return fn
}
