package scripting

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/tickwire/tickwire/scripting/frontend"
	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/bind/values"
	"github.com/tickwire/tickwire/scripting/internal/modules/modscript"
)

// ModuleDefinitions is like [Definitions], for a player's module. The language server has one set of globals for
// a folder, so one file describes both main.lua and server.lua. Each member's description begins by saying which
// of the two scripts can use the member.
func ModuleDefinitions() string {
	const list = "---A list from the API. It counts from 1.\n---@class List<T>: { [integer]: T, Length: integer }\n"
	classes, options := withComponents(moduleClasses()), modscript.OptionClasses()
	fieldLine := regexp.MustCompile(`(?m)^---@field .*$`) // A global would put package regexp into the wasm.
	valueTypes := fieldLine.ReplaceAllString(values.Definitions(), "$0 # "+sideNotes[api.Both])
	return definitionsFile(list, annotated(classes), annotated(options)) + valueTypes
}

// moduleClasses returns all the classes that main.lua or server.lua can call.
func moduleClasses() []api.Class {
	return slices.Concat(modscript.Classes(), frontend.Classes())
}

var sideNotes = [...]string{api.Both: "Both halves.", api.Client: "main.lua only.", api.Server: "server.lua only."}

func sideOf(class api.Class, m api.Member) api.Side { return cmp.Or(m.Side, class.Side) }

// annotated returns copies of the classes for editors. Each description says which script can use the member,
// and methods that return a list get the result type List.
func annotated(classes []api.Class) []api.Class {
	note := func(side api.Side, doc string) string { return strings.TrimSpace(sideNotes[side] + " " + doc) }
	listResult := regexp.MustCompile(`\): (\w+)\[\]$`)
	var all []api.Class
	for _, class := range classes {
		class.Doc, class.Members = note(class.Side, class.Doc), slices.Clone(class.Members)
		for i := range class.Members {
			m := &class.Members[i]
			m.Doc, m.Signature = note(sideOf(class, *m), m.Doc), listResult.ReplaceAllString(m.Signature, "): List<$1>")
		}
		if class.Global && len(class.Members) == 0 { // This global is an ordinary table.
			class.Members = []api.Member{{Name: "[any]", Signature: "any", Doc: sideNotes[class.Side]}}
		}
		all = append(all, class)
	}
	return all
}
