package apicheck

import (
	"regexp"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/scripting"
)

func TestLuaAPI(t *testing.T) {
	lines := append(luaNames("game", scripting.Definitions()), luaNames("module", scripting.ModuleDefinitions())...)
	checkRecord(t, "lua.txt", lines, lines)
}

var definitionLine = regexp.MustCompile(`(?m)^(?:---@(class|field|operator)|(function)) ([\w:]+)|^(\w+) = \{\}`)

// luaNames lists the globals and members that a file of editor definitions declares.
func luaNames(side, definitions string) (lines []string) {
	var class string
	for _, match := range definitionLine.FindAllStringSubmatch(definitions, -1) {
		switch name := strings.TrimSuffix(match[3], ":"); match[1] + match[2] {
		case "class":
			class = name
		case "field":
			lines = append(lines, side+" "+class+"."+name)
		case "operator":
			lines = append(lines, side+" "+class+" operator "+name)
		case "function":
			lines = append(lines, side+" "+name)
		default:
			lines = append(lines, side+" "+match[4]+" global")
		}
	}
	return lines
}
