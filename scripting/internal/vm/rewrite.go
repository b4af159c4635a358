package vm

import (
	"fmt"
	"slices"

	"github.com/yuin/gopher-lua/ast"
)

// maxTreeDepth protects the recursive compiler from chains that are flat in
// the source but deep in the tree, such as a.b.c or elseif.
const maxTreeDepth = 1000

// rewrite replaces, in place, the statements that gopher-lua compiles wrongly.
func rewrite(name string, block []ast.Stmt) error {
	var r rewriter
	r.block(block)
	if r.tooDeep != nil {
		return &Error{File: name, Line: r.tooDeep.Line(), Message: fmt.Sprintf("a chain longer than the limit of %d; split it up", maxTreeDepth)}
	}
	return nil
}

type rewriter struct {
	depth   int
	tooDeep ast.PositionHolder
}

func (r *rewriter) visit(node ast.PositionHolder) {
	if node == nil || r.tooDeep != nil {
		return
	}
	if r.depth == maxTreeDepth {
		r.tooDeep = node
		return
	}
	r.depth++
	r.statement(node)
	r.expression(node)
	r.depth--
}

func (r *rewriter) exprs(exprs ...ast.Expr) {
	for _, expr := range exprs {
		r.visit(expr)
	}
}

func (r *rewriter) block(block []ast.Stmt) {
	for i, stmt := range block {
		r.visit(stmt)
		switch stmt := stmt.(type) {
		case *ast.AssignStmt:
			if miscompiled(stmt) {
				block[i] = throughTemporaries(stmt)
			}
		case *ast.LocalAssignStmt:
			hideNameFromValue(stmt)
		}
	}
}

func (r *rewriter) statement(node ast.PositionHolder) {
	switch n := node.(type) {
	case *ast.AssignStmt:
		r.exprs(n.Lhs...)
		r.exprs(n.Rhs...)
	case *ast.LocalAssignStmt:
		r.exprs(n.Exprs...)
	case *ast.FuncCallStmt:
		r.exprs(n.Expr)
	case *ast.DoBlockStmt:
		r.block(n.Stmts)
	case *ast.WhileStmt:
		r.exprs(n.Condition)
		r.block(n.Stmts)
	case *ast.RepeatStmt:
		r.exprs(n.Condition)
		r.block(n.Stmts)
	case *ast.IfStmt:
		r.exprs(n.Condition)
		r.block(n.Then)
		r.block(n.Else)
	case *ast.NumberForStmt:
		r.exprs(n.Init, n.Limit, n.Step)
		r.block(n.Stmts)
	case *ast.GenericForStmt:
		r.exprs(n.Exprs...)
		r.block(n.Stmts)
	case *ast.FuncDefStmt:
		r.exprs(n.Name.Func, n.Name.Receiver, n.Func)
	case *ast.ReturnStmt:
		r.exprs(n.Exprs...)
	}
}

func (r *rewriter) expression(node ast.PositionHolder) {
	switch n := node.(type) {
	case *ast.AttrGetExpr:
		r.exprs(n.Object, n.Key)
	case *ast.TableExpr:
		for _, field := range n.Fields {
			r.exprs(field.Key, field.Value)
		}
	case *ast.FuncCallExpr:
		r.exprs(n.Func, n.Receiver)
		r.exprs(n.Args...)
	case *ast.LogicalOpExpr:
		r.exprs(n.Lhs, n.Rhs)
	case *ast.RelationalOpExpr:
		r.exprs(n.Lhs, n.Rhs)
	case *ast.StringConcatOpExpr:
		r.exprs(n.Lhs, n.Rhs)
	case *ast.ArithmeticOpExpr:
		r.exprs(n.Lhs, n.Rhs)
	case *ast.UnaryMinusOpExpr:
		r.exprs(n.Expr)
	case *ast.UnaryNotOpExpr:
		r.exprs(n.Expr)
	case *ast.UnaryLenOpExpr:
		r.exprs(n.Expr)
	case *ast.FunctionExpr:
		r.block(n.Stmts)
	}
}

// miscompiled reports whether gopher-lua may get an assignment wrong. Besides
// multiple assignment, "a = (...)" and "a = (f())" wipe the locals after a.
func miscompiled(stmt *ast.AssignStmt) bool {
	if len(stmt.Lhs) > 1 || len(stmt.Rhs) > 1 {
		return true
	}
	switch value := stmt.Rhs[0].(type) {
	case *ast.Comma3Expr:
		return value.AdjustRet
	case *ast.FuncCallExpr:
		return value.AdjustRet
	}
	return false
}

// throughTemporaries evaluates everything before it assigns anything, which
// gopher-lua does not (its issue 440). "a, t[k] = x, y" becomes
//
//	do local t1, k1, v0, v1 = t, k, x, y; t1[k1] = v1; a = v0 end
func throughTemporaries(stmt *ast.AssignStmt) ast.Stmt {
	locals := at(stmt, &ast.LocalAssignStmt{})
	declare := func() ast.Expr {
		// No script can spell this name.
		name := fmt.Sprintf("(temporary %d)", len(locals.Names))
		locals.Names = append(locals.Names, name)
		return at(stmt, &ast.IdentExpr{Value: name})
	}
	for _, target := range stmt.Lhs {
		if field, ok := target.(*ast.AttrGetExpr); ok {
			locals.Exprs = append(locals.Exprs, field.Object)
			field.Object = declare()
			if _, constant := field.Key.(ast.ConstExpr); !constant {
				locals.Exprs = append(locals.Exprs, field.Key)
				field.Key = declare()
			}
		}
	}
	locals.Exprs = append(locals.Exprs, stmt.Rhs...)
	var block []ast.Stmt
	for _, target := range stmt.Lhs {
		block = append(block, at(stmt, &ast.AssignStmt{Lhs: []ast.Expr{target}, Rhs: []ast.Expr{declare()}}))
	}
	block = append(block, locals)
	slices.Reverse(block) // Lua assigns from right to left.
	return at(stmt, &ast.DoBlockStmt{Stmts: block})
}

// hideNameFromValue lets "local f = function() f() end" see an outer f.
// gopher-lua compiles it as "local function f" unless it has a second value.
// Only the last line, which the parser sets for "local function", tells them apart.
func hideNameFromValue(stmt *ast.LocalAssignStmt) {
	if len(stmt.Names) != 1 || len(stmt.Exprs) != 1 || stmt.LastLine() != 0 {
		return
	}
	if _, ok := stmt.Exprs[0].(*ast.FunctionExpr); ok {
		stmt.Exprs = append(stmt.Exprs, at(stmt, &ast.NilExpr{}))
	}
}

// at gives a new node the line of the one that it stands for.
func at[Node ast.PositionHolder](source ast.PositionHolder, node Node) Node {
	node.SetLine(source.Line())
	node.SetLastLine(source.Line())
	return node
}
