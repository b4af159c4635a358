package jsonfile_test

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tickwire/tickwire/internal/gamefiles/jsonfile"
)

func TestCommentsAndTrailingCommasChangeNothing(t *testing.T) {
	text := "\uFEFF{ // [\r\n\"a\": [1, true, null,], /* \" */ \"b\": \"//\\\"\", } // end"
	root, err := jsonfile.Read(fstest.MapFS{"a.json": {Data: []byte(text)}}, "a.json")
	if err != nil {
		t.Fatal(err)
	}
	want := map[string]any{"a": []any{1.0, true, nil}, "b": `//"`}
	if got := root.Value(); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestSyntaxErrorsNameTheLineAndCause(t *testing.T) {
	for text, want := range map[string]string{
		" // nothing":                  "1: there is no JSON here",
		"{\n“a”: 1}":                   "2: “ is a smart quote",
		"{\n\n'a': 1}":                 "3: single quotes",
		"{a: 1}":                       "1: a needs double quotes",
		"[.5]":                         "1: .5 is not a JSON number",
		"[1e999]":                      "1: [0]: the number 1e999 is too large",
		"{\"a\": 1\n\"b\": 2}":         `2: unexpected '"'; a comma`,
		"{\"a\" = 1}":                  "1: expected a colon",
		"{\n\"a\": 1\n\n":              "2: the text ends too early",
		"{\"a\": \"x,\n\"b\": 2}":      "1: this string is not closed",
		`["C:\games"]`:                 "1: this string has a bad escape",
		`["a\`:                         "1: the text ends inside a string",
		"{}\n}":                        "2: unexpected '}' after the end",
		"[1,\n,]":                      "2: expected a value, got ','",
		"{,}":                          "1: expected a key",
		"[yes]":                        "1: yes needs double quotes",
		"{}\n/* a":                     "2: this comment is not closed",
		"{\n-- a\n}":                   "2: a comment starts with //",
		"{\"a\":1,\n\"\\u0061\":2}":    "2: a: duplicate key; it is also on line 1",
		strings.Repeat("[", 1_000_000): "1: nested deeper than the limit of 200",
	} {
		if _, err := jsonfile.Parse("a.json", text); err == nil || !strings.HasPrefix(err.Error(), "a.json:"+want) {
			t.Errorf("%.30q: got %v, want %s", text, err, want)
		}
	}
}

func TestNestingUpToTheLimitIsAccepted(t *testing.T) {
	text := strings.Repeat("[", jsonfile.MaxNesting) + `"[{" /* [ */` + strings.Repeat("]", jsonfile.MaxNesting)
	if _, err := jsonfile.Parse("a.json", text); err != nil {
		t.Error(err)
	}
}

func outcome[T any](value T, err error) string {
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(value)
}

func TestGettersReturnTheValueOrSayWhatIsWrong(t *testing.T) {
	root, err := jsonfile.Parse("a", "{\"list\": [3, 1.5, \"Sigt\", \"ALL\", true, 1e18,\n{\"name\": 1, \"NAME\": 2}]}")
	if err != nil {
		t.Fatal(err)
	}
	members, _ := root.Members()
	v, _ := members[0].Items()
	for _, c := range [][2]string{
		{outcome(v[0].Int()), "3"},
		{outcome(v[1].Number()), "1.5"},
		{outcome(v[2].Text()), "Sigt"},
		{outcome(v[3].Choice("all", "sight")), "all"},
		{outcome(v[4].Bool()), "true"},
		{outcome(v[1].Int()), "a:1: list[1]: expected a whole number, got 1.5"},
		{outcome(v[5].Int()), "a:1: list[5]: the number 1e+18 is too large"},
		{outcome(v[2].Number()), `a:1: list[2]: expected a number, got the string "Sigt"`},
		{outcome(v[2].Choice("all", "sight")), `a:1: list[2]: "Sigt" is not one of "all", "sight" (did you mean "sight"?)`},
		{outcome(root.Items()), "a:1: expected a list, got an object"},
		{outcome(root.Object("last")), `a:1: list: unknown key (did you mean "last"?)`},
		{outcome(root.Object("x", "y")), `a:1: list: unknown key; the keys are "x", "y"`},
		{outcome(v[6].Object("name")), `a:2: list[6].NAME: duplicate key; it is also on line 2, as "name"`},
	} {
		if c[0] != c[1] {
			t.Errorf("got %s, want %s", c[0], c[1])
		}
	}
}

func ExampleNode_Object() {
	root, _ := jsonfile.Parse("game.json", `{"TickRate": "fast"}`)
	settings, _ := root.Object("name", "tickRate")
	_, err := settings["tickRate"].Int()
	fmt.Println(err)
	// Output: game.json:1: TickRate: expected a whole number, got the string "fast"
}
