package vm_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

func numbered(format string, n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format, i+1)
	}
	return text.String()
}

func TestBadSourceNamesTheLineAndCause(t *testing.T) {
	expect(t, vm.Config{}, map[string]string{
		"\nx = = 1":                "a.lua:2: unexpected symbol near '='",
		"if x then\r\nx()\r\n":     "a.lua:3: 'end' expected (to close 'if' at line 1) near <eof>",
		"x='a\nb'":                 "a.lua:1: unfinished string near ''a'",
		"x=3x":                     "a.lua:1: malformed number near '3x'",
		`x="\400"`:                 `a.lua:1: decimal escape too large near '"\400"'`,
		"\nbreak":                  "a.lua:2: break outside loop at line 2",
		"goto a local x ::a:: x=1": "a.lua:1: <goto a> at line 1 jumps into the scope of local 'x'",
		"::a:: do ::a:: end":       "a.lua:1: label 'a' already defined on line 1",
		"local k <const> = 1 return function() k=2 end": "a.lua:1: attempt to assign to const variable 'k'",
		"local k <close> = nil":                         "a.lua:1: <close> variables are not supported; run the code with pcall, and clean up after it",
	})
}

func TestSourcesThatWouldCompileSlowlyAreRefused(t *testing.T) {
	for source, want := range map[string]string{
		strings.Repeat(" ", 1<<20+1):                           "larger than the limit of 1 MiB",
		"x=" + strings.Repeat("(", 1e5):                        "nested deeper",
		"x=" + strings.Repeat("f{", 1e5):                       "nested deeper",
		"x=" + strings.Repeat("a+", 1e5):                       "more than 1000 operators",
		"x=a" + strings.Repeat(".a", 1e4):                      "more than 1000 operators",
		"if a then " + strings.Repeat("elseif a then ", 1e4):   "elseifs",
		numbered("g%d=1 ", 50_000):                             "too many different globals",
		numbered("::l%d:: ", 20_000):                           "too many labels",
		numbered("local v%d ", 300):                            "too many local variables",
		strings.Repeat("f=function()end ", 20_000):             "functions",
		"repeat " + strings.Repeat("f() ", 70_000) + "until x": "too long",
	} {
		if _, err := vm.CompileWithin("a.lua", source, 1<<20); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: got %v, want %q", source, err, want)
		}
	}
}

func TestLua54IsUnderstood(t *testing.T) {
	expect(t, vm.Config{}, map[string]string{
		"#!/bin/lua\n;;return 0x.8p1,0xffffffffffffffff,010,1/-0.0,0":                                       "1,-1,10,-inf,0",
		"return '\\x41\\z \n \\66\\u{44F}',[==[\n]]]==] --[[\n]]":                                           "ABя,]]",
		"return 1<<63>>63,-1>>64,1<<-1,'010'+0,'7'//2,1e15 ..''":                                            "1,0,0,10,3,1000000000000000",
		"return (function(...) return arg end)(1)":                                                          "nil",
		"local _ENV={x=4} return x":                                                                         "4",
		"for i=0.1,1 do return i==0.1 end":                                                                  "true",
		"local t={" + numbered("%d,", 30_000) + "} return #t,t[25551]":                                      "30000,25551",
		"local t={" + numbered("%d,", 50) + "x=0,(function() return 7,8 end)()} return #t,t[1],t[51]":       "52,1,7",
		"local t=setmetatable({},{__idiv=rawequal,__bnot=rawequal,__concat=type}) return t//1,~t,1 ..2 ..t": "false,true,1number",
	})
}

func TestRunTimeErrorsNameTheVariable(t *testing.T) {
	expect(t, vm.Config{}, map[string]string{
		"foo()":                       "a.lua:1: attempt to call a nil value (global 'foo')",
		"os.time()":                   "a.lua:1: attempt to index a nil value (global 'os'); os is not in the sandbox",
		"local t={} t:go()":           "a.lua:1: attempt to call a nil value (method 'go')",
		"local t={} return 1\n+\nt.x": "a.lua:2: attempt to perform arithmetic on a nil value (field 'x')",
		"local a return (function() return 'x'..a end)()": "a.lua:1: attempt to concatenate a nil value (upvalue 'a')",
		"local a=0.5 return 1|a":                          "a.lua:1: number (local 'a') has no integer representation",
		"return -setmetatable({},{__name='Orc'})":         "a.lua:1: attempt to perform arithmetic on a Orc value",
		"return pcall(function() return {}<{} end)":       "false,a.lua:1: attempt to compare two table values",
		"for i=1,2,0 do end":                              "a.lua:1: 'for' step is zero",
	})
}

func FuzzCompile(f *testing.F) {
	f.Add("local a <const>, b = 0x1p4, '\\u{41}\\z' ::l:: goto l --[==[ ]==]")
	for seed := range uint64(5) {
		f.Add(generateProgram(seed))
	}
	f.Fuzz(func(t *testing.T, source string) {
		_, err := vm.Compile("a.lua", source)
		if mistake, ok := errors.AsType[*vm.Error](err); err != nil && (!ok || mistake.Line < 1) {
			t.Fatalf("an error without a line: %v", err)
		}
	})
}
