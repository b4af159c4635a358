package probe

import (
	"fmt"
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
}

// ParseSearch splits a query at its spaces.
func ParseSearch(query string) (search Search) {
	for word := range strings.FieldsSeq(query) {
		t := term{text: word}
		if id, err := strconv.ParseUint(strings.TrimPrefix(word, "#"), 10, 64); err == nil {
			t.id = ecs.Entity(id)
		}
		if name, value, hasName := strings.Cut(word, "="); hasName && name != "" {
			t.field, t.value = name, value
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
			if t.concerns(c, f) && v.reads(e, c, f) && t.matchesField(v, c, f, table.Record(c, row)) {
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
		return t.names(c, f) && strings.EqualFold(fmt.Sprint(value), t.value)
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
