package syntax

import (
	"slices"
	"strconv"

	"github.com/yuin/gopher-lua/ast"
)

func (p *parser) callOrAssignment() ast.Stmt {
	line := p.token.line
	first, enclosed := p.suffixed()
	if p.token.kind != "=" && p.token.kind != "," {
		if _, isCall := first.(*ast.FuncCallExpr); !isCall || enclosed {
			p.fail("syntax error")
		}
		return at(line, &ast.FuncCallStmt{Expr: first})
	}
	targets := []ast.Expr{p.target(first, enclosed)}
	for p.accept(",") {
		p.checkLimit(p.fn, len(targets)+1, maxLocals, "variables in one assignment")
		targets = append(targets, p.target(p.suffixed()))
	}
	p.expect("=")
	values := p.expressions()
	for i, target := range targets {
		p.assignTerm(p.variableOf(target), values, i)
	}
	if len(targets) == 1 && len(values) == 1 {
		return p.assign(line, first, values[0])
	}
	return p.throughTemporaries(line, targets, values)
}

func (p *parser) target(e ast.Expr, enclosed bool) ast.Expr {
	if _, isCall := e.(*ast.FuncCallExpr); isCall || enclosed {
		p.fail("syntax error")
	}
	p.checkWritable(e)
	return e
}

func (p *parser) checkWritable(target ast.Expr) {
	if target == p.ownEnvironment {
		panic(needsEnvironment{})
	}
	if v := p.variableOf(target); v != nil && v.readOnly {
		failAt(p.lastLine, "attempt to assign to const variable %s", quote(v.name))
	}
}

// variableOf returns the local that a target names, or nil for a global or a field.
func (p *parser) variableOf(target ast.Expr) *variable {
	if name, ok := target.(*ast.IdentExpr); ok {
		return p.find(name.Value)
	}
	return nil
}

// assign returns the assignment of one value to one target. It avoids two bugs that the compiler has when it
// evaluates straight into a local's register: "and" and "or" set the local too early or never, and a call or "..."
// in parentheses overwrites the locals after that local.
func (p *parser) assign(line int, target, value ast.Expr) ast.Stmt {
	_, isLogical := value.(*ast.LogicalOpExpr)
	if v := p.variableOf(target); isLogical && v != nil && v.owner == p.fn {
		return p.throughTemporaries(line, []ast.Expr{target}, []ast.Expr{value})
	}
	setSingle(value, false)
	return at(line, &ast.AssignStmt{Lhs: []ast.Expr{target}, Rhs: []ast.Expr{value}})
}

// throughTemporaries evaluates everything before it assigns anything, which
// gopher-lua does not (its issue 440). "a, t[k] = x, y" becomes
//
//	do local t1, k1, v0, v1 = t, k, x, y; t1[k1] = v1; a = v0 end
func (p *parser) throughTemporaries(line int, targets, values []ast.Expr) ast.Stmt {
	var names []string
	var saved []ast.Expr
	temporary := func() ast.Expr {
		names = append(names, "(temporary "+strconv.Itoa(len(names))+")")
		p.spend(len(names), "long assignments")
		return ident(line, names[len(names)-1])
	}
	for _, target := range targets {
		if field, ok := target.(*ast.AttrGetExpr); ok {
			saved, field.Object = append(saved, field.Object), temporary()
			if p.valueOf(field.Key) == nil {
				saved, field.Key = append(saved, field.Key), temporary()
			}
		}
	}
	var block []ast.Stmt
	for _, target := range targets {
		block = append(block, p.assign(line, target, temporary()))
	}
	block = append(block, local(line, names, append(saved, values...)))
	slices.Reverse(block) // Lua assigns from right to left.
	return do(line, block...)
}
