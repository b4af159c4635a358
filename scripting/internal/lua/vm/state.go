package vm

import (
	"cmp"
	"math/rand/v2"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/lua/stdlib"
)

const (
	defaultCallDepth   = 1000
	coroutineCallDepth = 200 // each coroutine allocates its whole call stack
	defaultRegisters   = 1 << 18
	firstRegisters     = 128

	// ModuleBudget is how many instructions a player's module may run in one tick.
	ModuleBudget = 20_000
)

// A table's array always stays shorter than this length, which bounds the time that copying an array takes.
func init() { lua.MaxArrayIndex = 1 << 24 }

// Config sets what a state's scripts may reach, and their limits. The zero value works.
type Config struct {
	// Print gets each line that a script prints, without a newline. Nil drops them.
	Print func(line string)
	// Require returns the module with the given name. The name comes from a script and has not been checked. If
	// Require is nil, there are no modules.
	Require func(name string) (*Chunk, error)
	// Rand feeds math.random. Nil means a fixed seed.
	Rand *rand.Rand
	// Reseed seeds Rand for math.randomseed. If Reseed is nil, math.randomseed gives the state a generator of its
	// own.
	Reseed func(seed uint64)
	// CallDepth is how deep calls may nest; 0 means 1,000. Each level takes 80 bytes. Every recursion through Go
	// makes Lua calls, so CallDepth bounds Go's stack too.
	CallDepth int
	// Registers is how many locals and arguments those calls may have in all; 0 means 262,144.
	Registers int
	// Memory caps the bytes that scripts keep, as accounted; 0 means 512 MiB.
	Memory int64
	// NoCoroutines leaves the coroutine library out.
	NoCoroutines bool
}

// ModuleConfig returns the limits of a player's module, which runs as a [Task]
// on [ModuleBudget].
func ModuleConfig() Config {
	return Config{CallDepth: 200, Registers: 8192, Memory: 2 << 20, NoCoroutines: true}
}

// State is one sandbox. It is not safe for concurrent use.
type State struct {
	// L is for setting globals and making values. Call functions inside a run or a task.
	L *lua.LState

	config     Config
	library    *stdlib.Library
	meter      meter
	memory     account
	used       int64
	raised     *Error // the error that was raised last; see raise
	modules    modules
	coroutines coroutines
	workers    []*worker

	stringMetatable lua.LValue
	protector       *lua.LFunction // stands for the body of a protected call in its frame
}

// New returns a state with the sandbox's libraries.
func New(config Config) *State {
	if config.Rand == nil {
		config.Rand = rand.New(rand.NewPCG(0, 0))
	}
	config.CallDepth = cmp.Or(config.CallDepth, defaultCallDepth)
	config.Memory = cmp.Or(config.Memory, defaultMemory)
	L := lua.NewState(lua.Options{
		SkipOpenLibs:     true,
		CallStackSize:    config.CallDepth,
		RegistrySize:     firstRegisters,
		RegistryGrowStep: firstRegisters,
		RegistryMaxSize:  cmp.Or(config.Registers, defaultRegisters),
	})
	L.G.MainThread, L.G.CurrentThread = L, L
	s := &State{L: L, config: config}
	s.memory.surveyAt = config.Memory
	s.chooseNumberBlocks(nil, 0)
	s.openLibraries()
	s.protector = L.NewFunction(nil)
	s.attach(L)
	return s
}

// newThread returns another stack for the same globals.
func (s *State) newThread(callDepth int) *thread {
	options := s.L.Options
	options.CallStackSize = callDepth
	L := lua.NewState(options)
	L.G, L.Env = s.L.G, s.L.Env
	return s.attach(L)
}

// Close cancels the state's tasks and ends its goroutines. It must not be called
// during a run.
func (s *State) Close() {
	if s.L.IsClosed() {
		return
	}
	for _, w := range s.workers {
		w.close()
	}
	for len(s.coroutines.started) > 0 {
		s.coroutines.started[0].discard()
	}
	s.L.Close()
}

// Load returns a function that runs the chunk's top level.
func (s *State) Load(chunk *Chunk) *lua.LFunction { return s.L.NewFunctionFromProto(chunk.proto) }

// Run calls body with an empty stack. Body may call Lua any number of times
// with L.Call, and those calls share a budget of that many instructions. A Lua
// error, a Go panic or a passed limit ends body, and comes back as an [*Error];
// the state stays usable.
//
// A binding may call Run again. The inner run has its own budget and is never
// suspended, and what it uses counts against the outer run or task as well.
func (s *State) Run(budget int64, body func(L *lua.LState)) error {
	outer, t := s.meter, threadOf(s.L.G.CurrentThread)
	t.innerRuns++
	s.meter = meter{budget: budget, left: budget}
	defer func() {
		s.used = budget - max(s.meter.left, s.meter.unspent, 0)
		outer.left -= s.used
		s.meter = outer
		t.innerRuns--
	}()
	return s.enter(t.l, body)
}

// enter runs body under the current meter, without setting a new budget.
func (s *State) enter(L *lua.LState, body func(L *lua.LState)) error {
	var failure *Error
	protect(L, 0, func(L *lua.LState) int {
		fieldsOf(L).currentFrame.holdNothing()
		body(L)
		return 0
	}, func(recovered any) {
		if s.meter.fatal == nil {
			failure = s.describe(L, recovered)
		}
	})
	if failure = cmp.Or(s.meter.fatal, failure); failure != nil {
		return failure
	}
	return nil
}

// Call is Run for one call of fn, and returns all of its results.
func (s *State) Call(budget int64, fn lua.LValue, args ...lua.LValue) ([]lua.LValue, error) {
	var results []lua.LValue
	err := s.Run(budget, func(L *lua.LState) {
		L.Push(fn)
		L.Call(result(L, args...), lua.MultRet)
		results = takeValues(L, L.GetTop(), nil)
	})
	return results, err
}

// Used returns how many instructions were spent by the run or the [Task.Resume] that ended most recently.
func (s *State) Used() int64 { return s.used }

// Left returns how many instructions the current run or resume may still take.
func (s *State) Left() int64 { return max(s.meter.left, 0) }
