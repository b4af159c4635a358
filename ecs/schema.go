package ecs

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"unicode"

	"github.com/tickwire/tickwire/internal/suggest"
)

const maxNameBytes = 128

// Schema is a named list of fields: all that storage, scripts, assets, dumps and
// the network know of a component or of a command's parameters. It never changes.
type Schema struct {
	name           string
	fields         []*Field
	byName         map[string]*Field
	lists          []*Field
	variableFields []*Field // the strings and lists, which hold bytes outside the row
	defaults       Record
	options        ComponentOptions
	layout
	fromStruct bool // the layout is that of a declared Go type
	packed     bool // every byte of a row belongs to a field
}

// NewSchema checks the fields and lays them out. A schema without fields is a tag.
func NewSchema(name string, fields ...Field) (*Schema, error) {
	if err := validateFields(name, fields); err != nil {
		return nil, err
	}
	members := make([]reflect.StructField, len(fields))
	for i := range fields {
		members[i] = reflect.StructField{Name: fmt.Sprint("F", i), Type: fields[i].goType()}
	}
	typ := reflect.StructOf(members)
	fields = slices.Clone(fields)
	for i := range fields {
		fields[i].offset = typ.Field(i).Offset
	}
	return buildSchema(name, typ, fields, ComponentOptions{})
}

func validateFields(name string, fields []Field) error {
	if name == "" || len(name) > maxNameBytes {
		return fmt.Errorf("a name has 1 to %d bytes, unlike %.40q", maxNameBytes, name)
	}
	if len(fields) > MaxFields {
		return fmt.Errorf("%s has %d fields; the limit is %d", name, len(fields), MaxFields)
	}
	for i, f := range fields {
		if err := checkIdentifier(f.Name); err != nil {
			return fmt.Errorf("%s: field %w", name, err)
		}
		if slices.ContainsFunc(fields[:i], func(other Field) bool { return strings.EqualFold(other.Name, f.Name) }) {
			return fmt.Errorf("%s has two fields named %q (letter case does not tell them apart)", name, f.Name)
		}
		if err := f.validate(); err != nil {
			return fmt.Errorf("%s.%s: %w", name, f.Name, err)
		}
	}
	return checkFormerFields(name, fields)
}

func checkIdentifier(name string) error {
	valid := name != "" && len(name) <= maxNameBytes
	for i, r := range name {
		valid = valid && (r == '_' || unicode.IsLetter(r) || i > 0 && unicode.IsDigit(r))
	}
	if !valid {
		return fmt.Errorf("name %.40q must be up to %d letters, digits and underscores, and not start with a digit", name, maxNameBytes)
	}
	return nil
}

// buildSchema makes a schema from fields that have been validated, and whose offsets within typ are already set.
func buildSchema(name string, typ reflect.Type, fields []Field, options ComponentOptions) (*Schema, error) {
	options.Version, options.Was = max(options.Version, 1), slices.Clone(options.Was)
	s := &Schema{name: name, options: options.located(), byName: map[string]*Field{}, layout: layoutOf(typ), fromStruct: typ.Name() != ""}
	s.defaults = Record{s, s.allocate(1)}
	var covered uintptr
	for i := range fields {
		f := &fields[i]
		f.schema, f.index, f.storage, f.Values, f.Was = s, i, f.goType(), slices.Clone(f.Values), slices.Clone(f.Was)
		s.fields = append(s.fields, f)
		s.byName[f.Name] = f
		if f.List {
			s.lists = append(s.lists, f)
		}
		if f.List || f.Kind == String {
			s.variableFields = append(s.variableFields, f)
		}
		covered += f.storage.Size()
		if f.Default != nil {
			if err := s.defaults.Set(f, f.Default); err != nil {
				return nil, fmt.Errorf("the default of %w", err)
			}
			f.Default = s.defaults.Get(f)
		}
	}
	s.packed = covered == s.size
	return s, nil
}

// Name returns the name of the component or command.
func (s *Schema) Name() string { return s.name }

// Fields returns the fields in the order of their declaration. Do not change them.
func (s *Schema) Fields() []*Field { return s.fields }

// Field finds a field by name.
func (s *Schema) Field(name string) (*Field, error) {
	if f := s.byName[name]; f != nil {
		return f, nil
	}
	return nil, fmt.Errorf("%s has no field %.64q%s", s.name, name, suggest.Hint(name, slices.Sorted(maps.Keys(s.byName))))
}

// New returns a record outside any world, holding the defaults.
func (s *Schema) New() Record { return s.defaults.Clone() }

// Equal reports whether two schemas declare the same thing.
func (s *Schema) Equal(other *Schema) bool {
	return s.name == other.name && s.options.equal(other.options) && slices.EqualFunc(s.fields, other.fields, func(a, b *Field) bool {
		return a.Name == b.Name && a.storage == b.storage && a.Precision == b.Precision && a.Send == b.Send &&
			slices.Equal(a.Values, b.Values) && slices.Equal(a.Was, b.Was) && a.equal(s.defaults.cell(a), other.defaults.cell(b))
	})
}
