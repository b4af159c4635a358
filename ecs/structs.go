package ecs

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/tickwire/tickwire/internal/suggest"
)

// SchemaOf describes a Go struct. The schema has the type's name, and a field
// for each exported struct field: MoveX becomes moveX, and ID becomes id.
//
// A field is a bool, int32, float32, float64, string, Entity, a uint8 with
// values (an enum), or a slice of one of these. Its net tag holds options,
// separated by commas:
//
//	all, owner, team, never   who gets the field
//	precision=0.1             the step that a float is rounded to on the wire
//	default=100               the value where none is given; lists as 1|2|3
//	values=idle|walk          the choices of an enum
//	name=hp                   another name
//	was=xp|exp                earlier names, under which the field may be stored
//
// A method ComponentOptions gives the struct its [ComponentOptions].
//
// Unexported fields and those tagged net:"-" may hold any Go value. They are
// stored, but scripts, watchers, dumps and clients do not see them.
func SchemaOf[T any]() (*Schema, error) { return structSchema(reflect.TypeFor[T]()) }

// Default returns a T with the defaults of its tags. It panics if SchemaOf fails.
func Default[T any]() T {
	return *As[T](must(SchemaOf[T]()).defaults)
}

func structSchema(typ reflect.Type) (*Schema, error) {
	fields, err := structFields(typ)
	if err != nil {
		return nil, err
	}
	if err := validateFields(typ.Name(), fields); err != nil {
		return nil, err
	}
	options := structOptions(typ)
	if err := options.validate(typ.Name(), fields); err != nil {
		return nil, err
	}
	return buildSchema(typ.Name(), typ, fields, options)
}

func structFields(typ reflect.Type) ([]Field, error) {
	if typ == nil || typ.Kind() != reflect.Struct || typ.Name() == "" {
		return nil, fmt.Errorf("a component is a named struct type, not %v", typ)
	}
	var fields []Field
	for member := range typ.Fields() {
		tag := member.Tag.Get("net")
		if !member.IsExported() || tag == "-" {
			continue
		}
		f := Field{Name: fieldName(member.Name), offset: member.Offset}
		err := f.setGoType(member.Type)
		if err == nil {
			err = f.applyTag(tag)
		}
		if err != nil {
			return nil, fmt.Errorf("%s.%s: %w", typ.Name(), member.Name, err)
		}
		fields = append(fields, f)
	}
	return fields, nil
}

// fieldName lowers a Go name's first word: HP is hp, URLPath is urlPath.
func fieldName(goName string) string {
	name := []rune(goName)
	for i := 0; i < len(name) && unicode.IsUpper(name[i]); i++ {
		if i > 0 && i+1 < len(name) && unicode.IsLower(name[i+1]) {
			break
		}
		name[i] = unicode.ToLower(name[i])
	}
	return string(name)
}

func (f *Field) setGoType(typ reflect.Type) error {
	item := typ
	if f.List = typ.Kind() == reflect.Slice; f.List {
		item = typ.Elem()
	}
	i := slices.IndexFunc(kindTypes, func(t reflect.Type) bool { return t.Kind() == item.Kind() })
	if i < 0 || Kind(i) == Ref && item != kindTypes[Ref] {
		return fmt.Errorf("a field cannot be %v; use bool, int32, float32, float64, string, ecs.Entity, "+
			"an enum or a slice of them, or tag it `net:\"-\"` to keep it to Go", typ)
	}
	f.Kind = Kind(i)
	return nil
}

func (f *Field) applyTag(tag string) (err error) {
	for option := range strings.SplitSeq(tag, ",") {
		switch key, value, _ := strings.Cut(strings.TrimSpace(option), "="); key {
		case "":
		case "all", "owner", "team", "never":
			f.Send, err = ParseAudience(key)
		case "precision":
			f.Precision, err = strconv.ParseFloat(value, 64)
		case "default":
			f.Default, err = f.parseDefault(value)
		case "values":
			f.Values = strings.Split(value, "|")
		case "name":
			f.Name = value
		case "was":
			f.Was = strings.Split(value, "|")
		default:
			known := append([]string{"precision", "default", "values", "name", "was"}, audienceNames...)
			return fmt.Errorf("unknown tag option %q%s", key, suggest.Hint(key, known))
		}
		if err != nil {
			return fmt.Errorf("tag option %q: %w", option, err)
		}
	}
	return nil
}

func (f *Field) parseDefault(text string) (any, error) {
	if !f.List {
		return f.parseItem(text)
	}
	items := []any{}
	for part := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '|' }) {
		item, err := f.parseItem(part)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return items, nil
}

func (f *Field) parseItem(text string) (value any, err error) {
	if f.Kind == String || f.Kind == Enum {
		return text, nil
	}
	err = json.Unmarshal([]byte(text), &value)
	return value, err
}

// bind returns a schema that has the same fields as s, but whose rows are values of the Go struct typ.
func (s *Schema) bind(typ reflect.Type) (*Schema, error) {
	members, err := structFields(typ)
	if err != nil {
		return nil, err
	}
	fields := make([]Field, len(s.fields))
	for i, f := range s.fields {
		j := slices.IndexFunc(members, func(m Field) bool { return strings.EqualFold(m.Name, f.Name) })
		if j < 0 || members[j].goType() != f.goType() {
			return nil, fmt.Errorf("the Go type %v needs a field for %s.%s, of type %v", typ, s.name, f.Name, f.goType())
		}
		fields[i] = *f
		fields[i].offset = members[j].offset
		members = slices.Delete(members, j, j+1)
	}
	if len(members) > 0 {
		return nil, fmt.Errorf("the Go type %v has a field for %q, which %s does not declare", typ, members[0].Name, s.name)
	}
	return buildSchema(s.name, typ, fields, s.options)
}

// must panics on an error. It serves the generic constructors, which fail only on a mistake in
// the declaration of a Go type.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
