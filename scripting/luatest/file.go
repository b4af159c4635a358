package luatest

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting"
	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/bind/ecsbind"
	"github.com/tickwire/tickwire/scripting/internal/bind/values"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
	"github.com/tickwire/tickwire/systems/roomtest"
)

// budget is how many instructions a test may run. It ends an endless loop within seconds.
const budget = 200_000_000

// Config says what tests run against.
type Config struct {
	NewServer func(print func(line string)) *roomtest.Server
	Require   func(name string) (scripting.Source, error)
	// Selects reports whether the test with this name is to run.
	Selects func(name string) bool
}

// Result is the outcome of one test.
type Result struct {
	File string
	Name string // empty if the file failed before any of its tests could run
	Err  error  // nil if the test has passed; otherwise it begins with a file and a line
	// Log has what the test and its rooms have printed, and the commands that were refused.
	Log []string
}

// Run runs the tests of one file in order, and reports each. The file's top level runs afresh for every test.
func Run(ctx context.Context, file scripting.Source, config Config, report func(Result)) {
	var names []string
	chunk, err := vm.Compile(file.Name, file.Text)
	if err == nil {
		_, err = runFile(ctx, chunk, config, func(_ *lua.LState, t *test) { names = t.names })
	}
	if err != nil {
		report(Result{File: file.Name, Err: err})
	}
	for _, name := range names {
		if ctx.Err() != nil || !config.Selects(name) {
			continue
		}
		log, err := runFile(ctx, chunk, config, func(L *lua.LState, t *test) { t.call(L, name) })
		report(Result{File: file.Name, Name: name, Err: err, Log: log})
	}
}

// runFile runs a file's top level in a new Lua state, and then calls next.
func runFile(ctx context.Context, chunk *vm.Chunk, config Config, next func(*lua.LState, *test)) (log []string, err error) {
	t := &test{ctx: ctx, rooms: map[*roomtest.Room]*room{}, data: ecsbind.New(ecs.NewWorld(ecs.Config{}), ecsbind.Hooks{})}
	t.server = config.NewServer(t.log.add)
	defer t.server.Close()
	t.state = vm.New(vm.Config{Print: t.log.add, Require: func(name string) (*vm.Chunk, error) {
		source, err := config.Require(name)
		if err != nil {
			return nil, err
		}
		return vm.Compile(source.Name, source.Text)
	}})
	defer t.state.Close()
	values.Open(t.state.L)
	t.state.L.SetGlobal("Test", t.state.L.NewFunction(t.declare))
	err = t.state.Run(budget, func(L *lua.LState) {
		L.Push(t.state.Load(chunk))
		L.Call(0, 0)
		t.isDeclared = true
		next(L, t)
	})
	if failure, failed := errors.AsType[*vm.Error](err); failed {
		err = tracedError{failure}
	}
	return t.log.lines(), err
}

// declare is the Lua function Test.
func (t *test) declare(L *lua.LState) int {
	name, isText := L.Get(1).(lua.LString)
	body := L.ToFunction(2)
	switch {
	case t.isDeclared:
		api.Raisef(L, "Test declares, so call it at the top level of a file")
	case !isText || name == "" || body == nil:
		api.Raisef(L, `Test takes a name and a function, as in Test("a potion heals", function(t) ... end)`)
	case slices.Contains(t.names, string(name)):
		api.Raisef(L, "the test %.200q is declared twice", name)
	}
	vm.Charge(L, len(t.names))
	vm.Keep(L, body)
	t.names, t.bodies = append(t.names, string(name)), append(t.bodies, body)
	return 0
}

func (t *test) call(L *lua.LState, name string) {
	n := slices.Index(t.names, name)
	if n < 0 {
		api.Raisef(L, "the file does not declare the same tests each time")
	}
	L.Push(t.bodies[n])
	L.Push(api.NewObject(t.class().Bind(L, nil), t))
	L.Call(1, 0)
}

// A tracedError is a script's error that offers its traceback as other errors of Tickwire do.
type tracedError struct{ failure *vm.Error }

func (e tracedError) Error() string { return e.failure.Error() }
func (e tracedError) Unwrap() error { return e.failure }

// Stack returns the calls that led to the error, unless the error's own line says it all.
func (e tracedError) Stack() string {
	if strings.Count(e.failure.Traceback, ".lua:") < 2 {
		return ""
	}
	return e.failure.Traceback
}

// logLines is how many lines a log keeps.
const logLines = 50

// A log keeps the last lines that it is given.
type log struct {
	last    []string
	dropped int
}

func (l *log) add(line string) {
	if l.last = append(l.last, line); len(l.last) > logLines {
		l.last, l.dropped = l.last[1:], l.dropped+1
	}
}

func (l *log) lines() []string {
	if l.dropped == 0 {
		return l.last
	}
	return append([]string{fmt.Sprintf("(%d earlier lines are left out)", l.dropped)}, l.last...)
}
