package syntax

import (
	"math"
	"strconv"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

// placeholder is the name of a dummy global. The tree reads it where a note's Constant or Operator is needed, and
// package vm replaces that read with the real value.
const placeholder = "(placeholder)"

// maxListed is how many constants of a function the compiler gets to see. The compiler searches the whole
// list for each constant, and only this many fit into an operand anyway.
const maxListed = 256

// listConstant records a string or a number as a constant of the function, and charges for the compiler's linear
// search for it among the constants.
func (p *parser) listConstant(value any) {
	place, listed := p.fn.constants[value]
	if !listed {
		place = len(p.fn.constants)
		p.fn.constants[value] = place
	}
	p.spend(place, "different globals and methods in one function")
}

// show adds a literal to the constants that the compiler sees. It returns false if the literal is new and the
// function already has maxListed constants.
func (p *parser) show(value any) bool {
	if _, listed := p.fn.constants[value]; !listed && len(p.fn.constants) >= maxListed {
		return false
	}
	p.listConstant(value)
	return true
}

func (p *parser) standIn(line int) ast.Expr {
	p.listConstant(placeholder)
	p.searchScopes()
	return ident(line, placeholder)
}

// hidden returns a constant that the compiler does not see: a read of the placeholder, with the value in its note.
func (p *parser) hidden(line int, value lua.LValue) ast.Expr {
	e := p.standIn(line)
	p.note(e).Constant = value
	return e
}

func (p *parser) text(value string) ast.Expr {
	if !p.show(value) {
		return p.hidden(p.lastLine, lua.LString(value))
	}
	return at(p.lastLine, &ast.StringExpr{Value: value})
}

// number returns a numeric constant. It hides -0, which the compiler takes for 0, and NaN, which the
// compiler never finds again.
func (p *parser) number(value float64) ast.Expr {
	if math.IsNaN(value) || value == 0 && math.Signbit(value) || !p.show(value) {
		return p.hidden(p.lastLine, lua.LNumber(value))
	}
	return at(p.lastLine, &ast.NumberExpr{Value: strconv.FormatFloat(value, 'g', -1, 64)})
}

// valueOf returns the value of a constant expression, or Go's nil for any other expression.
func (p *parser) valueOf(e ast.Expr) lua.LValue {
	switch e := e.(type) {
	case *ast.NilExpr:
		return lua.LNil
	case *ast.TrueExpr:
		return lua.LTrue
	case *ast.FalseExpr:
		return lua.LFalse
	case *ast.StringExpr:
		return lua.LString(e.Value)
	case *ast.NumberExpr:
		number, _ := strconv.ParseFloat(e.Value, 64)
		return lua.LNumber(number)
	}
	return p.tree.Note(e.Line()).Constant
}

func (p *parser) textOf(e ast.Expr) (string, bool) {
	text, ok := p.valueOf(e).(lua.LString)
	return string(text), ok
}

func (p *parser) numberOf(e ast.Expr) (float64, bool) {
	number, ok := p.valueOf(e).(lua.LNumber)
	return float64(number), ok
}

// opaque hides e from the compiler if e is a constant. The compiler turns a constant condition into a bare
// jump, and miscompiles a later jump that leads back to that jump.
func (p *parser) opaque(e ast.Expr) ast.Expr {
	if _, isHidden := e.(*ast.IdentExpr); isHidden {
		return e
	}
	if value := p.valueOf(e); value != nil {
		return p.hidden(p.lineOf(e), value)
	}
	return e
}
