package mapfile

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tickwire/tickwire/space/tiled"
)

// properties returns the custom properties of an element, or nil if it has none.
func (e *element) properties() (all tiled.Properties) {
	list := e.child("properties")
	if list == nil {
		return nil
	}
	for property := range list.all("property") {
		if all == nil {
			all = tiled.Properties{}
		}
		all[property.get("name")] = property.propertyValue()
	}
	return all
}

// propertyValue returns the value of a property, or of an item of a list.
func (e *element) propertyValue() any {
	kind := e.get("type")
	switch {
	case e.value != nil:
		return e.fromJSON(kind, e.value, 0)
	case kind == "class":
		return inherit(e.properties(), tiled.Properties{})
	case kind == "list":
		items := []any{}
		for item := range e.all("item") {
			items = append(items, item.propertyValue())
		}
		return items
	}
	text, found := e.lookup("value")
	if !found {
		text = string(e.text) // A string with line breaks is the element's text.
	}
	return e.scalar(kind, text)
}

func (e *element) scalar(kind, text string) any {
	switch kind {
	case "int", "float", "object":
		if number, err := strconv.ParseFloat(text, 64); text == "" || err == nil && math.Abs(number) <= math.MaxFloat64 {
			return number
		}
	case "bool":
		if truth, err := strconv.ParseBool(text); text == "" || err == nil {
			return truth
		}
	case "color":
		if c := parseColour(text); c != nil && c[3] == 255 {
			return c.opaque()
		} else if c != nil || text == "" {
			return c.css()
		}
	default:
		return text
	}
	e.fail("the property %.40q is %.40q, which is not a value of the type %s", e.get("name"), text, kind)
	return nil
}

// fromJSON converts a value as encoding/json gives it. The kind is empty where the file does not state it,
// as for the members of a class.
func (e *element) fromJSON(kind string, value any, depth int) any {
	if e.countPart(); depth > maxNesting {
		e.fail("nested deeper than the limit of %d", maxNesting)
	}
	switch value := value.(type) {
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			value[name] = e.fromJSON("", value[name], depth+1)
		}
		return value
	case []any:
		for i, item := range value {
			typed, _ := item.(map[string]any)
			kind, _ := typed["type"].(string)
			value[i] = e.fromJSON(kind, typed["value"], depth+1)
		}
		return value
	case nil:
		e.fail("a part of the property %.40q has no value", e.get("name"))
	case json.Number:
		kind = cmp.Or(kind, "float")
	case bool:
		kind = cmp.Or(kind, "bool")
	case string:
		if kind == "" && depth > 0 && len(value) == len("#AARRGGBB") && value[0] == '#' && parseColour(value) != nil {
			kind = "color"
		}
	}
	return e.scalar(kind, fmt.Sprint(value))
}

// inherit returns base with own laid over it, member by member within a class. It changes neither of them.
func inherit(own, base tiled.Properties) tiled.Properties {
	if len(own) == 0 {
		return base
	} else if len(base) == 0 {
		return own
	}
	all := maps.Clone(base)
	for name, value := range own {
		members, isClass := value.(tiled.Properties)
		if inherited, wasClass := base[name].(tiled.Properties); isClass && wasClass {
			value = inherit(members, inherited)
		}
		all[name] = value
	}
	return all
}

// countValues returns how many values a property holds, with itself.
func countValues(value any) int {
	count := 1
	switch value := value.(type) {
	case tiled.Properties:
		for _, member := range value {
			count += countValues(member)
		}
	case []any:
		for _, item := range value {
			count += countValues(item)
		}
	}
	return count
}

// saysSolid reports whether the properties of a tile or a layer make it solid. Old files have only strings.
func saysSolid(properties tiled.Properties) bool {
	for name, value := range properties {
		if (strings.EqualFold(name, "solid") || strings.EqualFold(name, "collides")) && (value == true || value == "true") {
			return true
		}
	}
	return false
}
