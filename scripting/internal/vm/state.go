package vm

import (
	"cmp"
	"math/rand/v2"

	lua "github.com/yuin/gopher-lua"
)

const (
	defaultCallDepth   = 1000
	coroutineCallDepth = 200 // each coroutine allocates its whole call stack
	maxRegisters       = 1 << 18
)

// gopher-lua fills a table's array up to any whole key below this, and its own
// limit lets t[entity.id] take 256 MiB once an id has been reused. Reused ids start here.
func init() { lua.MaxArrayIndex = 1 << 24 }

// Config is what a state's scripts may reach. The zero value works.
type Config struct {
	// Print gets each line that a script prints, without a newline. Nil drops them.
	Print func(line string)
	// Require finds the module of a name. The name comes from a script as it is.
	// If Require is nil, there are no modules.
	Require func(name string) (*Chunk, error)
	// Rand feeds math.random. Nil means a fixed seed. math.randomseed gives the
	// state a generator of its own, and leaves this one alone.
	Rand *rand.Rand
	// CallDepth is how deep calls may nest; 0 means 1,000. Each takes 80 bytes.
	CallDepth int
	// Memory caps the bytes that scripts keep, as accounted; 0 means 512 MiB.
	Memory int64
}

// State is one sandbox. It is not safe for concurrent use.
type State struct {
	// L is for setting globals and making values. Call functions inside Run.
	L *lua.LState

	config  Config
	meter   meter
	used    int64
	raised  *Error // the latest from Raise
	resumes int    // coroutines now running inside one another
	modules map[string]lua.LValue
	loading []string // modules now running their top level, outermost first
}

// New returns a state with the sandbox's libraries.
func New(config Config) *State {
	if config.Rand == nil {
		config.Rand = seeded(0)
	}
	L := lua.NewState(lua.Options{
		SkipOpenLibs:     true,
		CallStackSize:    cmp.Or(config.CallDepth, defaultCallDepth),
		RegistrySize:     128,
		RegistryGrowStep: 1024,
		RegistryMaxSize:  maxRegisters,
	})
	// From here on, only new coroutines read the options.
	L.Options.CallStackSize = min(L.Options.CallStackSize, coroutineCallDepth)
	s := &State{L: L, config: config, modules: map[string]lua.LValue{}}
	s.openLibraries()
	s.meter.state = s
	L.SetContext(&s.meter)
	return s
}

func stateOf(L *lua.LState) *State { return L.Context().(*meter).state }

// Close releases the state. It must not be called during a run.
func (s *State) Close() {
	if !s.L.IsClosed() {
		s.L.Close()
	}
}

// Load returns a function that runs the chunk's top level.
func (s *State) Load(chunk *Chunk) *lua.LFunction { return s.L.NewFunctionFromProto(chunk.proto) }

// Run calls body with an empty stack. Body may call Lua any number of times
// with L.Call, and those calls share a budget of that many instructions. A Lua
// error, a Go panic or an overrun ends body, and comes back as an [*Error]; the
// state stays usable.
//
// A binding may call Run again. The inner run has its own budget, and what it
// uses counts against the outer run as well.
func (s *State) Run(budget int64, body func(L *lua.LState)) error {
	outer := s.meter
	s.meter = meter{state: s, budget: budget, left: budget}
	defer func() {
		s.used = budget - max(s.meter.left, 0)
		outer.left -= s.used
		s.meter = outer
	}()
	L := s.L.G.CurrentThread
	var failure *Error
	protect(L, 0, func(L *lua.LState) int {
		body(L)
		return 0
	}, func(recovered any) { failure = s.describe(L, recovered) })
	if failure = cmp.Or(s.meter.overrun, failure); failure != nil {
		return failure
	}
	return nil
}

// Call is Run for one call of fn, and returns all of its results.
func (s *State) Call(budget int64, fn lua.LValue, args ...lua.LValue) ([]lua.LValue, error) {
	var results []lua.LValue
	err := s.Run(budget, func(L *lua.LState) {
		L.Push(fn)
		for _, arg := range args {
			L.Push(arg)
		}
		L.Call(len(args), lua.MultRet)
		for i := range L.GetTop() {
			results = append(results, L.Get(i+1))
		}
	})
	return results, err
}

// Used returns how many instructions the run that ended last took.
func (s *State) Used() int64 { return s.used }
