package syntax

import (
	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

// Tree is a script, ready for lua.Compile.
//
// The line number is the only thing that the compiler copies from a node to its instructions. So a node with a note
// has a negative line number, which [Tree.Note] uses to look the note up.
type Tree struct {
	Block []ast.Stmt
	notes []*Note
}

// Note says how the instructions of one node must be patched after compiling.
type Note struct {
	Line int

	// Operands has the name that error messages use for each operand, such as "local 'a'", or "" for an operand
	// without a name. The operands of a call are its function and, for a method, the object.
	Operands [2]string
	// Arguments replaces Operands for a call that implements an operator, and has a name for each argument.
	Arguments []string

	// A GETGLOBAL whose note has an Operator must load the function for that operator, such as "..", instead of a
	// global. A GETGLOBAL with a Constant must load that constant, which the compiler must not see. An arithmetic
	// instruction with an Operator must become that exact operator, as Exact describes.
	Operator string
	Constant lua.LValue
	Exact    Exact

	// Jumps marks a goto, whose CLOSE must close the registers from Level up.
	Jumps bool
	Level int
	// Forward marks a node whose jumps are known not to lead back.
	Forward bool
	// Batch is what a SETLIST must store. If Batch is nil, the SETLIST must store nothing.
	Batch *Batch
	// HasFields marks a table constructor that has a string constant for a key.
	HasFields bool
	// Entered says that a for loop is known to run at least once, so its FORPREP must only set the loop variable.
	// An unpatched FORPREP subtracts the step for the loop to add again, which may round the first value.
	Entered bool
}

// Batch is a group of consecutive items of a table constructor, which one SETLIST instruction stores.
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
	// Fmod wraps the second argument of math.fmod, and returns that argument unchanged. As a side effect it
	// replaces a first argument that is a large 64-bit integer with the remainder, which fits into a double.
	Fmod = "fmod"
	// ForCheck returns a numeric for loop's start, limit and step as numbers, or nothing if the loop does not run.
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
