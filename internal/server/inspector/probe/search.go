package probe

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/tickwire/tickwire/ecs"
)

// Search is a list of words that an entity must all match, in any letter case. The zero value matches every
// entity.
type Search []term

// A term is one word of a search. A term of the form "field=value" or "Component.field=value" also matches
// entities with that value.
type term struct {
	text                    string
	id                      ecs.Entity // if the text is a number
	component, field, value string
	number                  float64 // the value, if isNumber
	isNumber                bool
}

// ParseSearch splits a query at its spaces.
func ParseSearch(query string) (search Search) {
	for word := range strings.FieldsSeq(query) {
		t := term{text: word}
		if id, err := strconv.ParseUint(strings.TrimPrefix(word, "#"), 10, 64); err == nil {
			t.id = ecs.Entity(id)
		}
		if name, value, hasName := strings.Cut(word, "="); hasName && name != "" {
			t.field, t.value = name, strings.Trim(value, `"`)
			number, err := strconv.ParseFloat(value, 64)
			t.number, t.isNumber = number, err == nil
			if component, field, hasBoth := strings.Cut(name, "."); hasBoth {
				t.component, t.field = component, field
			}
		}
		search = append(search, t)
	}
	return search
}

func (s Search) matches(v viewpoint, e ecs.Entity) bool {
	return !slices.ContainsFunc(s, func(t term) bool { return !t.matches(v, e) })
}

func (t term) matches(v viewpoint, e ecs.Entity) bool {
	if t.id == e || t.isIn(v.assetOf(e).Name()) {
		return true
	}
	table, row := v.world.Locate(e)
	for _, c := range table.Components() {
		if t.isIn(c.Name()) {
			return true
		}
		for _, f := range c.Schema().Fields() {
			if t.concerns(c, f) && v.reads(e, c, f) && t.matchesField(v, c, f, table.Peek(c, row)) {
				return true
			}
		}
	}
	return false
}

// isIn reports whether text contains the term in any letter case. It allocates nothing, since it runs for every
// name of every entity.
func (t term) isIn(text string) bool {
	for ; len(text) >= len(t.text); text = text[1:] {
		if strings.EqualFold(text[:len(t.text)], t.text) {
			return true
		}
	}
	return false
}

func (t term) concerns(c *ecs.Component, f *ecs.Field) bool {
	return f.Kind == ecs.String || f.Kind == ecs.Enum || t.names(c, f)
}

func (t term) names(c *ecs.Component, f *ecs.Field) bool {
	return t.field != "" && strings.EqualFold(t.field, f.Name) && (t.component == "" || strings.EqualFold(t.component, c.Name()))
}

func (t term) matchesField(v viewpoint, c *ecs.Component, f *ecs.Field, record ecs.Record) bool {
	matches := func(value any) bool {
		if text, isText := value.(string); isText && t.isIn(text) {
			return true
		}
		if target, isReference := value.(ecs.Entity); isReference && !v.sees(target) {
			value = "null"
		}
		return t.names(c, f) && t.equals(value)
	}
	if !f.List {
		return matches(record.Get(f))
	}
	items := record.List(f)
	for i := range items.Len() {
		if matches(items.Get(i)) {
			return true
		}
	}
	return false
}

// equals reports whether the term's value is one of the ways in which the page shows a field's value.
func (t term) equals(value any) bool {
	switch v := value.(type) {
	case ecs.Entity:
		return strings.TrimPrefix(t.value, "#") == strconv.FormatUint(uint64(v), 10)
	case int32:
		return t.isNumber && t.number == float64(v)
	case float32:
		return t.isNumber && (float32(t.number) == v || t.isBriefFor(float64(v)))
	case float64:
		return t.isNumber && (t.number == v || t.isBriefFor(v))
	}
	return strings.EqualFold(fmt.Sprint(value), t.value)
}

// isBriefFor reports whether the term's number is n as the list of entities shows it, with two decimals.
func (t term) isBriefFor(n float64) bool {
	return t.number == math.Round(n*100)/100 || math.IsNaN(t.number) && math.IsNaN(n)
}
