package scripting

import (
	"regexp"

	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// Place is an instruction in a script. Its method Line gives the file and line.
type Place = vm.Place

// Peek returns the place that the interpreter has reached, for a profiler. During a call of a binding, that is the
// call. Outside the interpreter, it is the zero value. Any goroutine may call Peek until the instance is closed.
func (i *Instance) Peek() Place { return i.state.Peek() }

// lineBreak matches what Lua counts as the end of a line.
var lineBreak = regexp.MustCompile("\r\n?|\n\r?")

// SourceLines returns the lines of each script that has been loaded, by the script's name.
func (i *Instance) SourceLines() map[string][]string {
	lines := map[string][]string{}
	for _, entry := range i.program.entries {
		lines[entry.Name] = lineBreak.Split(entry.Text, -1)
	}
	for _, module := range i.required {
		lines[module.Name] = lineBreak.Split(module.Text, -1)
	}
	return lines
}
