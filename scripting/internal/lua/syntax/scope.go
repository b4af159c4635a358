package syntax

import (
	"fmt"
	"strings"

	"github.com/yuin/gopher-lua/ast"
)

const environment = "_ENV"

// A variable is a local. The locals that the parser adds have names that no script can spell.
type variable struct {
	name     string
	owner    *function
	readOnly bool
	term     term // all that is assigned to the local
}

type function struct {
	parent    *function
	line      int // 0 for the top level
	variadic  bool
	block     *block
	locals    []*variable // by register
	upvalues  map[*variable]bool
	constants map[any]int // the approximate place of each constant in the compiler's list
	labels    map[string]label
	gotos     []*jump // still without a label
	branches  int
	jumps     int // labels and gotos so far
}

type block struct {
	parent    *block
	level     int // the register of its first local
	firstGoto int
	labels    []string
}

func (p *parser) openFunction(line int) {
	p.count(&p.load.functions, maxFunctions, "functions in one script")
	p.spend(functionWork, "functions")
	p.fn = &function{parent: p.fn, line: line, upvalues: map[*variable]bool{}, constants: map[any]int{}, labels: map[string]label{}}
	p.openBlock()
}

func (p *parser) closeFunction() {
	p.closeBlock()
	p.refuseLooseGotos()
	p.fn = p.fn.parent
}

func (p *parser) openBlock() {
	p.count(&p.load.blocks, maxChain, "blocks and elseifs inside one another")
	p.fn.block = &block{parent: p.fn.block, level: len(p.fn.locals), firstGoto: len(p.fn.gotos)}
}

func (p *parser) closeBlock() {
	fn, b := p.fn, p.fn.block
	for _, v := range fn.locals[b.level:] {
		p.visible[v.name] = p.visible[v.name][:len(p.visible[v.name])-1]
		p.load.locals--
	}
	for _, name := range b.labels {
		delete(fn.labels, name)
	}
	for _, j := range fn.gotos[b.firstGoto:] {
		j.note.Level = b.level
	}
	fn.locals, fn.block = fn.locals[:b.level], b.parent
	p.load.blocks--
}

func (p *parser) declare(names ...string) {
	for _, name := range names {
		p.checkLimit(p.fn, len(p.fn.locals)+1, maxLocals, "local variables")
		v := &variable{name: name, owner: p.fn, term: term{subtypes: unknownSubtype}}
		p.fn.locals, p.visible[name] = append(p.fn.locals, v), append(p.visible[name], v)
		p.load.locals++
	}
}

func (p *parser) checkLimit(fn *function, n, limit int, what string) {
	if n <= limit {
		return
	}
	where := "main function"
	if fn.parent != nil {
		where = fmt.Sprintf("function at line %d", fn.line)
	}
	p.fail("too many %s (limit is %d) in %s", what, limit, where)
}

// find returns the visible local of a name, or nil if the name is a global.
func (p *parser) find(name string) *variable {
	if found := p.visible[name]; len(found) > 0 {
		return found[len(found)-1]
	}
	return nil
}

// reference returns the expression for a name that was just read.
func (p *parser) reference(name string) ast.Expr {
	p.searchScopes()
	v := p.find(name)
	switch {
	case v != nil:
		p.capture(v)
		return p.withTerm(ident(p.lastLine, name), &v.term)
	case name == environment:
		p.ownEnvironment = p.reference("_G")
		return p.ownEnvironment
	case p.find(environment) != nil:
		return p.index(p.reference(environment), p.text(name))
	default:
		p.listConstant(name)
	}
	return ident(p.lastLine, name)
}

func (p *parser) searchScopes() { p.spend(p.load.locals+p.load.blocks, "variables in scope") }

// capture makes v an upvalue of each function between here and its owner.
func (p *parser) capture(v *variable) {
	for fn := p.fn; fn != v.owner && !fn.upvalues[v]; fn = fn.parent {
		fn.upvalues[v] = true
		p.checkLimit(fn, len(fn.upvalues), maxUpvalues, "upvalues")
		p.spend(len(fn.upvalues), "upvalues")
	}
}

// describe returns what errors call the value of an expression, or "".
func (p *parser) describe(e ast.Expr) string {
	switch e := e.(type) {
	case *ast.IdentExpr:
		switch v := p.find(e.Value); {
		case e.Value == placeholder:
			return ""
		case v == nil:
			return "global " + quote(e.Value)
		case v.owner != p.fn:
			return "upvalue " + quote(e.Value)
		}
		return "local " + quote(e.Value)
	case *ast.AttrGetExpr:
		if key, ok := p.textOf(e.Key); ok && key != "" {
			return "field " + quote(key)
		}
		return "field '?'"
	case *ast.LogicalOpExpr:
		// Lua libraries often call "(loadstring or load)", and the error should say that the sandbox has neither.
		if name, ok := e.Rhs.(*ast.IdentExpr); ok && strings.HasPrefix(name.Value, "load") {
			return p.describe(name)
		}
	}
	return ""
}

// named records in a node's note what error messages call its operands.
func (p *parser) named(node ast.Expr, operands ...ast.Expr) ast.Expr {
	for i, operand := range operands {
		if name := p.describe(operand); name != "" {
			p.note(node).Operands[i] = name
		}
	}
	return node
}
