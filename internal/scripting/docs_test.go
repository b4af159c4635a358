package scripting_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/internal/scripting"
)

func manual(t *testing.T) string {
	text, err := os.ReadFile("../../docs/lua.md")
	must(t, err)
	return string(text)
}

// Each snippet is a whole game.lua, and its "--> " comments are what it prints.
func TestTheManualsSnippetsRun(t *testing.T) {
	snippets := regexp.MustCompile("(?s)```lua\n(.*?)```").FindAllStringSubmatch(manual(t), -1)
	if len(snippets) == 0 {
		t.Fatal("the manual has no snippets")
	}
	for _, snippet := range snippets {
		var want []string
		for _, line := range regexp.MustCompile(`--> (.*)`).FindAllStringSubmatch(snippet[1], -1) {
			want = append(want, line[1])
		}
		g := start(t, snippet[1])
		g.join("guest")
		g.ticks(60).wantPrinted(strings.Join(want, "; "))
	}
}

func TestDefinitionsAreLuaAndInTheManual(t *testing.T) {
	definitions, text := scripting.Definitions(), manual(t)
	must(t, scripting.CheckSyntax(scripting.Source{Name: "tickwire.lua", Text: definitions}))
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
