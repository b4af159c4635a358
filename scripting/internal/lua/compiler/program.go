package compiler

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting/internal/lua/numeric"
)

// A register is the index of a number or a box, of which each row has its own.
type register int32

// none always holds nil. It also stands for an operand or a result that a step does not have.
const none register = 0

type op uint8

const (
	// These steps calculate with numbers. Like Lua's operators, the first six turn a result of -0 into 0.
	opAdd op = iota
	opSubtract
	opMultiply
	opDivide
	opModulo
	opPower
	opSignedAdd
	opSignedSubtract
	opSignedMultiply
	opSignedDivide
	opFloorDivide
	opNegate
	opAbs
	opSqrt
	opMin
	opMax
	opToFloat
	opToInt
	opPureOne
	opPureTwo

	// These steps give a value, and never exit.
	opMove
	opSelf      // the row's entity
	opLoad      // a field of the row
	opHas       // whether the entity a has a component
	opComponent // the entity a if it has a component, or else nil
	opKey       // the key at the place b of the table a
	opID        // the id of the entity a
	opCount     // the length of the entity list a
	opEntity    // item b of the entity list a, or nil

	// These steps may exit.
	opRead      // a field of the entity a
	opItem      // item b of a list field of the entity a, or nil
	opItems     // the length of a list field of the entity a
	opLookup    // a[b], for a table
	opLength    // #a, for a table
	opNextPlace // the place after b in the table a, as vm.NextPlace gives it
	opEquals    // a == b, for values of any type
	opToEnum    // the string a, as one of a field's names
	opTake      // the next item of the entity list a, or nil
	opNative
	opWrite // sets a field of the entity a to b

	// These steps are tests, which jump if their outcome is step.when.
	opLess
	opLessEqual
	opEqual
	opSame // a and b have the same bits
	opTruthy
	opIsSafe // a is below numeric.SafeLimit in size
	opIsEntity
	opRepeat // pays for a round of a loop, and holds if there was enough fuel

	opJump
	opStore // sets a field of the row to b
	opExit
	opReturn

	numOps
)

func (o op) isArithmetic() bool { return o < opMove }
func (o op) onlyGives() bool    { return o < opRead }
func (o op) isTest() bool       { return opLess <= o && o < opJump }
func (o op) mayJump() bool      { return opRead <= o && o <= opJump }

// entangles reports whether a step's exit makes a program entangled, whatever the step's operands are.
func (o op) entangles() bool {
	return o == opJump || o == opLookup || o == opLength || o == opNextPlace || o == opEquals || o == opNative
}

// A step is one instruction of a program.
type step struct {
	op        op
	when      bool
	out, a, b register
	target    int32 // where the step may jump; until the layout, the number of an exit
	n         int32 // opRepeat: the cost; opExit: the number of the exit

	field  *field
	pure   *numeric.Pure
	native *nativeCall
}

// A field is a field of a component, or without its Field just the component.
type field struct {
	component *ecs.Component
	*ecs.Field
	number int       // among the program's fields
	names  []float64 // the boxes of an enum's strings
}

// A nativeCall is one use of a Native. Its results are the registers from step.out on.
type nativeCall struct {
	Native
	arguments []register
}

// A program is a compiled function.
type program struct {
	registers []float64    // as a machine starts with them; this is where the constants are
	objects   []lua.LValue // the constants that are strings, tables, functions or userdata
	prologue  []*step      // calculates what is the same in every row, after the inputs have been set
	uniform   map[register]bool

	code   []*step // the body, then the stores and the return, and then a step for each exit
	finish int     // the first step after the body
	exits  []exit
	fields map[fieldKey]*field
	stored []*ecs.Component // the components that opStore writes

	// ordered says that the program cannot run in blocks. Its stores are then part of the body.
	ordered bool
	// entangled says that what the interpreter does for a row that exits may affect other rows. Every exit must set
	// it after which the interpreter may run code that has not been translated, such as a metamethod.
	entangled bool
}

// An exit is a place where a row may be handed to the interpreter.
type exit struct {
	Obstacle
	certain bool // every row that gets to this place exits
}

// firstCertainExit returns the first thing in the function that only the interpreter can do, or nil.
func (p *program) firstCertainExit() *Obstacle {
	for i := range p.exits {
		if p.exits[i].certain {
			return &p.exits[i].Obstacle
		}
	}
	return nil
}

// noteStores tells the world that a block of a table has been run.
func (p *program) noteStores(table *ecs.Table) {
	for _, c := range p.stored {
		c.NoteWrites(table)
	}
}

// reads calls visit for each register that a step reads.
func (s *step) reads(visit func(register)) {
	visit(s.a)
	visit(s.b)
	if s.native != nil {
		for _, r := range s.native.arguments {
			visit(r)
		}
	}
}

// results returns how many registers, from out on, a step sets.
func (s *step) results() register {
	if s.native != nil {
		return register(s.native.Results)
	}
	return register(bit(s.out != none))
}
