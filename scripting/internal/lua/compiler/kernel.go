package compiler

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// maxVarying bounds the memory of a kernel whose script keeps giving it new functions and tables.
const maxVarying = 1024

// A Rule is a Lua function that is to run for every entity that a filter selects.
type Rule struct {
	// Function takes the components in Arguments, and then the entity.
	Function  *lua.LFunction
	Arguments []*ecs.Component
	Filter    ecs.Filter // Its With includes the Arguments.
	// ReportsHidden leaves reading a field that no client gets to the interpreter, which reports that.
	ReportsHidden bool
	// SharesBudget says that all entities run on one budget. Otherwise each that finishes restores the budget.
	SharesBudget bool
}

// An Interpreter calls a rule's function for those of some entities that still match its filter, in order.
type Interpreter func(entities []ecs.Entity)

// Kernel is the compiled form of a [Rule].
type Kernel struct {
	host  *Host
	rule  Rule
	query *ecs.Query

	translation          // the latest
	schemaVersion uint64 // at the time of the translation
	isCurrent     bool
	varying       map[source]bool

	row      *rowMachine
	blocks   *blockMachine // made when it is first needed
	split    *split
	entities []ecs.Entity
	history  history
}

// New returns the kernel of a rule. query must be that of the rule's filter.
func New(host *Host, rule Rule, query *ecs.Query) *Kernel {
	return &Kernel{host: host, rule: rule, query: query, varying: map[source]bool{}, history: newHistory()}
}

// prepare compiles the function, unless the last result is still valid.
func (k *Kernel) prepare() (compiledAnew bool) {
	if k.refresh() {
		return false
	}
	if len(k.varying) > maxVarying {
		clear(k.varying)
	}
	k.translation = translate(k.host, k.rule, k.varying)
	k.schemaVersion, k.isCurrent = k.host.World.SchemaVersion(), true
	if k.row, k.blocks, k.split = nil, nil, new(split); k.program != nil {
		k.row = newRowMachine(k.program, k.host)
	}
	k.history.tryAgain()
	return true
}

// refresh reads the inputs again, and reports whether the result of the last compilation is still valid.
func (k *Kernel) refresh() bool {
	k.isCurrent = k.isCurrent && k.schemaVersion == k.host.World.SchemaVersion() && k.inputs.refresh(k.varying)
	return k.isCurrent
}

// Describe says whether the function runs compiled or interpreted, and what it needs the interpreter for.
func (k *Kernel) Describe() string {
	k.prepare()
	switch {
	case k.refusal != nil:
		return "interpreted: " + k.refusal.Error()
	case k.history.isMostlyInterpreted():
		return "interpreted: " + k.history.lastExit.Error()
	}
	if exit := k.program.firstCertainExit(); exit != nil {
		return "compiled, except at " + exit.Error()
	}
	return "compiled"
}

// Run runs the rule for every entity of the query. It passes the entities that compiled code cannot handle to
// interpret, and the outcome is as if interpret had been given all of them.
func (k *Kernel) Run(L *lua.LState, interpret Interpreter) {
	k.beginRun(L)
	if k.canRun() && !k.program.ordered && !k.program.entangled && !k.history.isResting() {
		k.entities = k.split.run(k, k.entities[:0])
	} else {
		k.entities = k.query.AppendEntities(k.entities[:0])
	}
	k.visit(L, k.entities, interpret)
}

// RunFor is like Run, for some of the query's entities.
func (k *Kernel) RunFor(L *lua.LState, entities []ecs.Entity, interpret Interpreter) {
	k.beginRun(L)
	k.visit(L, entities, interpret)
}

func (k *Kernel) beginRun(L *lua.LState) {
	if k.history.beginRun() { // The outer tables may have been empty at first, and now give better samples.
		k.isCurrent = false
	}
	// A script can have its function compiled for every run, so a shared budget pays for all but the first time.
	if isFirst := k.work == 0; k.prepare() && k.rule.SharesBudget && !isFirst {
		vm.Charge(L, k.work)
	}
}

// canRun reports whether there is a program to run. Compiled writes are not journaled.
func (k *Kernel) canRun() bool { return k.program != nil && !k.host.World.Journal().Recording() }
