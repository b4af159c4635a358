package compiler

import (
	"cmp"
	"fmt"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
)

// These constants bound the work of compiling and a program's time and memory, none of which is charged to the
// script.
const (
	maxInstructions = 2000 // those of inlined functions included
	maxSteps        = 8000 // where paths meet, one instruction adds a step for each local
	maxCallDepth    = 8
	maxPasses       = 12
)

// An Obstacle is something that only the interpreter can do.
type Obstacle struct {
	File   string
	Line   int
	Reason string
}

func (o *Obstacle) Error() string {
	if o.File == "" {
		return o.Reason
	}
	return fmt.Sprintf("%s:%d: %s", o.File, o.Line, o.Reason)
}

// deadEnd is the panic that ends the translation of one path. A panic with an *Obstacle ends that of the function.
type deadEnd struct{}

// A translator makes one pass over a function, in which it follows every path.
type translator struct {
	host    *Host
	rule    Rule
	varying map[source]bool

	*program
	*findings
	*frame
	emitter
	fieldUses
	inputs       inputs
	instructions int
}

// findings has what a pass learns too late to act on. Passes are repeated until one finds nothing new.
type findings struct {
	needsOrder bool
	written    map[*ecs.Field]bool
	carried    map[loopVariable]Value // how each variable that a loop changes must be kept; see enterLoop
	grown      bool
}

// A frame is one call of a Lua function.
type frame struct {
	fn       *lua.LFunction
	site     string // the calls that lead here
	depth    int
	pc       int
	*path              // at pc
	arriving [][]*path // by instruction
	loops    map[int]*loop
	returns  []*path // their variables are the results
	uneven   bool    // the returns differ in their number of values
}

// A path is a way to an instruction, with what is known after taking it.
type path struct {
	segment   *segment // the one that the path's next step goes into
	variables []Value  // Lua's registers
	top       int      // after a call that keeps all its results: the variable after the last
	held      []Value  // the row's fields, as fieldUses.loads lists them
}

// A translation is a program or the reason why there is none, and the inputs that this result depends on.
type translation struct {
	program *program
	refusal *Obstacle
	inputs  inputs
	work    int // the instructions and steps of all passes
}

func translate(host *Host, rule Rule, varying map[source]bool) (result translation) {
	if rule.Function.IsG {
		return translation{refusal: &Obstacle{Reason: "it is not a Lua function"}}
	}
	found := &findings{written: map[*ecs.Field]bool{}, carried: map[loopVariable]Value{}}
	for pass := 1; ; pass++ {
		t := &translator{host: host, rule: rule, varying: varying, findings: found}
		found.grown = false
		result.refusal = t.pass()
		result.inputs, result.work = t.inputs, result.work+t.instructions+t.size
		switch {
		case found.grown && pass < maxPasses:
			continue
		case found.grown:
			result.refusal = &Obstacle{Reason: "its loops are nested too deeply"}
		case result.refusal == nil:
			t.layOut(t.segments)
			result.program = t.program
		}
		return result
	}
}

func (t *translator) pass() (obstacle *Obstacle) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *Obstacle:
			obstacle, t.grown = cause, false
		default:
			panic(cause)
		}
	}()
	t.begin()
	var arguments []Value
	for _, c := range t.rule.Arguments {
		arguments = append(arguments, t.componentOf(t.self, c))
	}
	t.frame = &frame{fn: t.rule.Function, path: &path{segment: t.follow(t.entry)}}
	if returns, _ := t.inline(t.rule.Function, append(arguments, t.self)); returns {
		t.storeHeld()
		return nil
	}
	return cmp.Or(t.firstCertainExit(), t.obstacle("it never returns"))
}

// obstacle blames the present instruction.
func (t *translator) obstacle(reason string) *Obstacle {
	proto := t.fn.Proto
	return &Obstacle{proto.SourceName, proto.DbgSourcePositions[t.pc], reason}
}

// refuse ends the present path with an exit.
func (t *translator) refuse(format string, args ...any) {
	t.emit(step{op: opJump, target: t.newExit(fmt.Sprintf(format, args...))})
	t.exits[len(t.exits)-1].certain = true
	panic(deadEnd{})
}

// needOrder notes that the function cannot run in blocks.
func (t *translator) needOrder() { t.grown, t.needsOrder = t.grown || !t.needsOrder, true }

// inline translates a call of a Lua function, and reports whether any path returns from it. The present path then
// continues after the call.
func (t *translator) inline(fn *lua.LFunction, arguments []Value) (returns bool, results results) {
	caller := t.frame
	variables := slices.Repeat([]Value{nilValue}, int(fn.Proto.NumUsedRegisters)+1)
	copy(variables[:fn.Proto.NumParameters], arguments)
	f := &frame{fn: fn, site: fmt.Sprint(caller.site, " ", caller.pc), depth: caller.depth + 1}
	t.frame = f
	t.checkSize()
	f.arriving, f.loops = make([][]*path, len(fn.Proto.Code)+2), findLoops(fn.Proto)
	f.arriving[0] = []*path{{segment: caller.segment, variables: variables, held: caller.held}}
	for ; f.pc < len(fn.Proto.Code); f.pc++ {
		if paths := f.arriving[f.pc]; paths != nil {
			t.instructions++
			t.checkSize()
			f.path = t.join(paths)
			t.advance()
		}
	}
	if t.frame = caller; len(f.returns) == 0 {
		return false, results
	}
	most := 0
	for _, p := range f.returns {
		most, f.uneven = max(most, len(p.variables)), f.uneven || len(p.variables) != len(f.returns[0].variables)
	}
	for _, p := range f.returns {
		p.variables = padded(p.variables, most)
	}
	after := t.join(f.returns)
	caller.segment, caller.held = after.segment, after.held
	results.values, results.uneven = after.variables, f.uneven
	return true, results
}

func (t *translator) checkSize() {
	if t.instructions > maxInstructions || len(t.fn.Proto.Code) > maxInstructions {
		panic(t.obstacle(fmt.Sprintf("it has more than %d instructions", maxInstructions)))
	}
	if t.size > maxSteps {
		panic(t.obstacle("it has too many branches for its number of locals"))
	}
}

// advance translates the present instruction.
func (t *translator) advance() {
	defer func() {
		if cause := recover(); cause != nil && cause != (deadEnd{}) {
			panic(cause)
		}
	}()
	switch {
	case t.frame.depth > maxCallDepth:
		t.refuse("it calls itself, or nests calls more than %d deep", maxCallDepth)
	case t.fn.Proto.IsVarArg != 0:
		t.refuse("it takes ...")
	case t.loops[t.pc] != nil:
		t.enterLoop()
	}
	t.execute()
}

func padded(values []Value, n int) []Value {
	return append(slices.Clip(values), slices.Repeat([]Value{nilValue}, max(n-len(values), 0))...)
}
