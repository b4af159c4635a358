// Package audit reads the bytecode of a rule, and of the functions that it reaches, to find what the rule depends on
// besides the world. It runs nothing. It follows each function from top to bottom and ignores jumps, so it can miss
// what only a run would show.
package audit

import (
	"fmt"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// Place is a line of a script.
type Place struct {
	File string
	Line int
}

func (p Place) String() string { return fmt.Sprintf("%s:%d", p.File, p.Line) }

// Use is a place at which a rule uses something that has a name.
type Use struct {
	Place
	Name string
}

// FieldUse is a use of what may be a component's field. The names have not been checked.
type FieldUse struct {
	Use
	Component string
}

// Report is what one rule does.
type Report struct {
	Reads    []*Variable // the outer variables and globals that it reads
	Writes   []Use       // those that it assigns, or whose tables it changes
	Random   []Use       // its uses of math.random and math.randomseed
	Requires []Use       // the modules that it requires while it runs
	Fields   []FieldUse
}

type auditor struct {
	Report
	globals *lua.LTable
	visited map[lua.LValue]bool
	waiting []*lua.LFunction
	entered map[callSite]bool
}

// A callSite is a line at which a function is called.
type callSite struct {
	Place
	callee *lua.LFunction
}

// Rule audits fn, whose first parameters are the values of these components.
func Rule(fn *lua.LFunction, globals *lua.LTable, components []string) Report {
	a := &auditor{globals: globals, visited: map[lua.LValue]bool{fn: true}, entered: map[callSite]bool{}}
	arguments := make([]known, len(components))
	for i, c := range components {
		arguments[i].component = c
	}
	a.function(fn, arguments)
	for i := 0; i < len(a.waiting); i++ {
		a.function(a.waiting[i], nil)
	}
	a.Reads = slices.DeleteFunc(a.Reads, func(v *Variable) bool { return v.narrowed })
	return a.Report
}

func (a *auditor) function(fn *lua.LFunction, arguments []known) {
	if fn.IsG {
		return
	}
	f := &frame{auditor: a, proto: fn.Proto}
	for i, upvalue := range fn.Upvalues {
		f.upvalues = append(f.upvalues, capture{name: fn.Proto.DbgUpvalues[i], get: upvalue.Value})
	}
	copy(f.registers[:fn.Proto.NumParameters], arguments)
	f.scan()
}

// enter audits a function again if a call hands it an outer table, as a method call on such a table does.
func (a *auditor) enter(call callSite, arguments []known) {
	if !a.entered[call] && slices.ContainsFunc(arguments, func(k known) bool { return k.outerTable() != "" }) {
		a.entered[call] = true
		a.function(call.callee, arguments)
	}
}

// read notes that the rule reads a variable, and audits the function that the variable may hold.
func (a *auditor) read(use Use, get func() lua.LValue) known {
	v := &Variable{Use: use, get: get}
	a.Reads = append(a.Reads, v)
	value := get()
	if fn, isFunction := value.(*lua.LFunction); isFunction {
		a.reach(fn)
	}
	for _, name := range []string{"random", "randomseed"} {
		if a.isLibrary(value, "math", name) {
			a.Random = append(a.Random, Use{use.Place, "math." + name})
		}
	}
	return known{variable: v}
}

// reach audits a function, or all the functions in a table and in the tables that it holds.
func (a *auditor) reach(value lua.LValue) {
	for values := []lua.LValue{value}; len(values) > 0; values = values[1:] {
		switch value := values[0].(type) {
		case *lua.LFunction:
			if !a.visited[value] {
				a.visited[value], a.waiting = true, append(a.waiting, value)
			}
		case *lua.LTable:
			if !a.visited[value] && value != a.globals {
				a.visited[value] = true
				for _, item := range vm.Pairs(value) {
					values = append(values, item)
				}
			}
		}
	}
}

func (a *auditor) isLibrary(value lua.LValue, library, name string) bool {
	return value.Type() == lua.LTFunction && value == member(a.globals.RawGetString(library), name)
}

// member is table[name], following the tables that are given as __index. It is nil for anything but a table.
func member(value lua.LValue, name string) lua.LValue {
	const longestChain = 16
	for range longestChain {
		table, isTable := value.(*lua.LTable)
		if !isTable {
			break
		}
		meta, hasMeta := table.Metatable.(*lua.LTable)
		if found := table.RawGetString(name); found != lua.LNil || !hasMeta {
			return found
		}
		value = meta.RawGetString("__index")
	}
	return lua.LNil
}
