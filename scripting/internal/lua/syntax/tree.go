package syntax

import (
	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

// Tree is a script, ready for lua.Compile.
//
// All that the compiler passes from a node to its instructions is the line. So a
// node with a note has a negative line, which [Tree.Note] looks up.
type Tree struct {
	Block []ast.Stmt
	notes []*Note
}

// Note is what is left to do to the instructions of one node.
type Note struct {
	Line int

	// Operands says what each is called in errors, such as "local 'a'", or is empty
	// there. A call has its function and, for a method, the object.
	Operands [2]string
	// Arguments is Operands for the call that stands for an operator.
	Arguments []string

	// A GETGLOBAL with one of these must load that instead: the function for an
	// operator such as "..", or a constant that the compiler must not see. An
	// arithmetic instruction with an Operator must become that exact operator.
	Operator string
	Constant lua.LValue
	Exact    Exact

	// Jumps marks a goto, whose CLOSE must close the registers from Level up.
	Jumps bool
	Level int
	// Forward marks a node whose jumps are known not to lead back.
	Forward bool
	// Batch is what a SETLIST must store. Nil means nothing.
	Batch *Batch
	// Entered says that a for loop is known to run, so that its FORPREP must only
	// set the variable. It would subtract the step and add it again, which rounds.
	Entered bool
}

// Batch is a run of a table constructor's items.
type Batch struct {
	Number int // from 1
	Size   int // 0 if it ends with all the results of a call
}

// The operators that are not named by their symbol.
const (
	// Complement is the unary ~.
	Complement = "unary ~"
	// Negation is the unary -.
	Negation = "unary -"
	// FloatFloorDivision is a // that is known to have a float for an operand.
	FloatFloorDivision = "float //"
	// Fmod stands around the second argument of math.fmod, and returns it. It reduces the
	// first argument beforehand, so that a 64-bit integer there fits into a double.
	Fmod = "fmod"
	// ForCheck returns a numeric for's three values as numbers, or none if it does not run.
	ForCheck = "for"
)

// Note returns the note of an instruction or a node, given the line that it has.
func (t *Tree) Note(line int) Note {
	if line >= 0 {
		return Note{Line: line}
	}
	return *t.notes[-line-1]
}

// note returns a node's note, and creates the note if the node has none.
func (p *parser) note(node ast.PositionHolder) *Note {
	if line := node.Line(); line >= 0 {
		p.tree.notes = append(p.tree.notes, &Note{Line: line})
		node.SetLine(-len(p.tree.notes))
	}
	return p.tree.notes[-node.Line()-1]
}

func (p *parser) lineOf(node ast.PositionHolder) int { return p.tree.Note(node.Line()).Line }
