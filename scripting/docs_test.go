package scripting_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/scripting"
)

func manual(t *testing.T) string {
	text, err := os.ReadFile("../docs/lua.md")
	testkit.NoError(t, err)
	return string(text)
}

func TestDefinitionsAreLuaAndInTheManual(t *testing.T) {
	definitions, text := scripting.Definitions(), manual(t)
	testkit.NoError(t, scripting.CheckSyntax(scripting.Source{Name: "tickwire.lua", Text: definitions}))
	for _, want := range []string{
		"---@meta\n", "---@param overrides? Components\n---@return Entity\nfunction Store:Spawn(what, overrides) end",
		"---@param handler fun(entity: Entity, old: table, new: table)\n---@param filter? Filter\nfunction Events:OnChanged(",
		"---@field every? integer", "---@field Health Health?", "---@field Cross fun(a: Vector2, b: Vector2): number",
	} {
		if !strings.Contains(definitions, want) {
			t.Errorf("the definitions lack %q", want)
		}
	}
	if untyped := regexp.MustCompile(`(?m)^---@field \S+ ?$`).FindString(definitions); untyped != "" {
		t.Errorf("%q has no type", untyped)
	}
	for _, method := range regexp.MustCompile(`function \w+(:\w+\()`).FindAllStringSubmatch(definitions, -1) {
		if !strings.Contains(text, method[1]) {
			t.Errorf("the manual lacks %s)", method[0])
		}
	}
}
