package scripting

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/bind/values"
	"github.com/tickwire/tickwire/scripting/internal/modules/modscript"
)

var update = flag.Bool("update", false, "write docs/module-api.md afresh")

const (
	referencePath = "../docs/module-api.md"
	regenerate    = "go test ./scripting -run TestModuleReferenceIsCurrent -update"

	referenceHead = "<!-- Generated from the bindings' tables by: " + regenerate + " -->\n" + `
# The module API

All that a [module](modules.md) can call, with the half that has it. A global of the other half is nil, and a member
of the other half raises an error.

A ? marks what may be left out or nil. A property is read-only unless it says otherwise. A list such as Entity[] counts
from 1, and has Length as well as # and ipairs. An entity has its components as fields, as in [a game](lua.md).
`
)

func TestModuleReferenceIsCurrent(t *testing.T) {
	want := moduleReference(t)
	if *update {
		if err := os.WriteFile(referencePath, []byte(want), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	got, err := os.ReadFile(referencePath)
	if err != nil || strings.ReplaceAll(string(got), "\r\n", "\n") != want {
		t.Errorf("docs/module-api.md is missing or out of date; write it with: %s", regenerate)
	}
}

func moduleReference(t *testing.T) string {
	classes := slices.Concat(moduleClasses(), modscript.OptionClasses())
	on := func(side api.Side) []api.Class {
		return slices.DeleteFunc(slices.Clone(classes), func(c api.Class) bool { return c.Side != side })
	}
	var contents, body strings.Builder
	for _, part := range []struct {
		title   string
		classes []api.Class
	}{{"In both halves", on(api.Both)}, {"In main.lua", on(api.Client)}, {"In server.lua", on(api.Server)}, {"Value types", valueClasses(t)}} {
		if len(part.classes) == 0 {
			continue
		}
		var links []string
		fmt.Fprintf(&body, "\n## %s\n", part.title)
		for _, class := range part.classes {
			links = append(links, fmt.Sprintf("[%s](#%s)", class.Name, strings.ToLower(class.Name)))
			body.WriteString(classReference(class))
		}
		fmt.Fprintf(&contents, "- %s: %s\n", part.title, strings.Join(links, ", "))
	}
	return referenceHead + "\n" + contents.String() + body.String()
}

func classReference(class api.Class) string {
	var out strings.Builder
	fmt.Fprintf(&out, "\n### %s\n\n%s", class.Name, class.Doc)
	if class.Global {
		fmt.Fprintf(&out, " A global, in %s.", strings.Replace(class.Side.String(), "both", "both halves", 1))
	}
	out.WriteString("\n")
	if len(class.Members) > 0 {
		out.WriteString("\n| Member | Side | Description |\n|---|---|---|\n")
	}
	cell := strings.NewReplacer("|", `\|`).Replace
	for i, m := range class.Members {
		usage := m.Name + ": " + m.Signature
		if strings.HasPrefix(m.Signature, "(") {
			usage = ":" + m.Name + m.Signature
		}
		if m.Set != nil {
			m.Doc += " Writable."
		}
		if class.Name == "EInputButton" {
			m.Doc = fmt.Sprintf("Is %d.", i)
		}
		fmt.Fprintf(&out, "| `%s` | %s | %s |\n", cell(usage), sideOf(class, m), cell(m.Doc))
	}
	return out.String()
}

const vectorDoc = "Vectors have `+`, `-` and `==`, and `*` and `/` by a number. `Vector3.Dot(a, b)` and its kin can also be written `a:Dot(b)`."

// valueDocs describes the value types, and those of their members whose names do not.
var valueDocs = map[string]string{
	"Vector2":    "A point or a direction in a plane. " + strings.ReplaceAll(vectorDoc, "Vector3", "Vector2"),
	"Vector3":    "A point or a direction in space. " + vectorDoc,
	"Color":      "Channels from 0 to 1; `new` makes the alpha 1 unless it is given. It has the operators of a vector.",
	"Rect":       "A rectangle from its least corner.",
	"Quaternion": "A rotation. `q * v` turns a Vector3, and `a * b` does b, then a.",

	"new": "Makes one.", "magnitude": "The length.", "sqrMagnitude": "The length, squared.", "normalized": "The same direction, of length 1.",
	"Angle": "In degrees.", "Cross": "The cross product.", "Dot": "The dot product.", "Distance": "The length of a - b.",
	"Lerp": "From a to b, with the fraction kept within 0 and 1.", "Contains": "The far edges are outside.",
	"euler": "Turns by degrees about z, then x, then y.", "angleAxis": "Turns about an axis.", "lookRotation": "Turns Vector3.forward to a direction.",
	"xMin": "An edge.", "xMax": "An edge.", "yMin": "An edge.", "yMax": "An edge.", "center": "The middle.",
	"Magnitude": "The same as magnitude.", "Normalize": "The same as normalized. A Quaternion is also changed itself.", "OnlyXZ": "A copy whose y is 0.",
	"fromYawPitchToDirection": "Vector3.forward, turned right and down by degrees.", "fromToRotation": "The shortest turn from one direction to another.",
	"Inverse": "The opposite rotation.", "ToAngleAxis": "Undoes angleAxis.", "eulerAngles": "Undoes euler, with angles from 0 to 360.",
	"Slerp": "Lerp at a steady angular speed.", "RotateTowards": "From a to b, by at most so many degrees.",
	"LerpUnclamped": "Lerp with any fraction.", "SlerpUnclamped": "Slerp with any fraction.",
}

// valueClasses reads the value types from their definitions, since they are not bound as classes.
func valueClasses(t *testing.T) (classes []api.Class) {
	for _, line := range regexp.MustCompile(`(?m)^---@(class|field) (\w+) ?(.*)$`).FindAllStringSubmatch(values.Definitions(), -1) {
		name, signature, doc := line[2], line[3], valueDocs[line[2]]
		if line[1] == "class" {
			classes = append(classes, api.Class{Name: name, Doc: doc, Global: true})
			continue
		}
		class := &classes[len(classes)-1]
		switch {
		case doc != "":
		case signature == "number":
			doc = "Writable."
		case signature == class.Name:
			doc = fmt.Sprintf("A constant: `%s.%s`.", class.Name, name)
		default:
			t.Errorf("valueDocs lacks %s.%s", class.Name, name)
		}
		class.Members = append(class.Members, api.Member{Name: name, Signature: signature, Doc: doc})
	}
	return classes
}
