package ecs

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/tickwire/tickwire/internal/suggest"
)

// Limits on schemas and on the values that Set and Patch accept.
const (
	MaxComponents  = 1024
	MaxFields      = 64
	MaxEnumValues  = 256
	MaxStringBytes = 64 << 10
	MaxListItems   = 65535
	MaxListBytes   = 1 << 20
)

// Kind is the type of a field, or of the items of a list field.
type Kind uint8

// The kinds, each with the Go type that holds it.
const (
	Bool   Kind = iota // bool
	Int                // int32
	Float              // float32
	Double             // float64
	String             // string
	Enum               // uint8, an index into the field's Values
	Ref                // Entity
)

var (
	kindNames = []string{"bool", "int", "float", "double", "string", "enum", "entity"}
	kindTypes = []reflect.Type{
		reflect.TypeFor[bool](), reflect.TypeFor[int32](), reflect.TypeFor[float32](), reflect.TypeFor[float64](),
		reflect.TypeFor[string](), reflect.TypeFor[uint8](), reflect.TypeFor[Entity](),
	}
	// kindSizes caches the sizes, so that loops over cells need not call package reflect.
	kindSizes = func() (sizes [Ref + 1]uintptr) {
		for kind, typ := range kindTypes {
			sizes[kind] = typ.Size()
		}
		return sizes
	}()
)

// String returns the kind's name in declarations, such as "float".
func (k Kind) String() string { return nameOf(kindNames, uint8(k)) }

// ParseType reads a type name such as "int" or "string[]".
func ParseType(name string) (kind Kind, list bool, err error) {
	item, list := strings.CutSuffix(name, "[]")
	if strings.HasSuffix(item, "[]") {
		return 0, false, fmt.Errorf("the type %q is a list of lists; use one flat list, or a list of entities", name)
	}
	i, err := choose("type", item, kindNames)
	if err != nil {
		return 0, false, fmt.Errorf("%w, or a list such as int[]", err)
	}
	return Kind(i), list, nil
}

// Audience says which clients get a field.
type Audience uint8

// The audiences. The owner of an object counts as a member of its team.
const (
	SendAll Audience = iota
	SendOwner
	SendTeam
	SendNever
)

var audienceNames = []string{"all", "owner", "team", "never"}

// String returns the audience's name in declarations, such as "owner".
func (a Audience) String() string { return nameOf(audienceNames, uint8(a)) }

// ParseAudience reads "all", "owner", "team" or "never".
func ParseAudience(name string) (Audience, error) {
	i, err := choose("audience", name, audienceNames)
	return Audience(i), err
}

func nameOf(names []string, i uint8) string {
	if int(i) < len(names) {
		return names[i]
	}
	return fmt.Sprint(i)
}

func choose(what, name string, names []string) (int, error) {
	if i := slices.Index(names, strings.ToLower(name)); i >= 0 {
		return i, nil
	}
	return 0, fmt.Errorf("unknown %s %q%s; use one of %s", what, name, suggest.Hint(name, names), strings.Join(names, ", "))
}

// Field describes one value of a component or one parameter of a command.
// The fields that a Schema returns must not be changed.
type Field struct {
	Name      string
	Kind      Kind
	List      bool     // the field is a list of Kind
	Values    []string // the choices of an Enum
	Default   any      // anything that Record.Set accepts; nil means zero
	Precision float64  // a Float or Double travels rounded to this step; 0 is exact
	Send      Audience
	Was       []string // the names that the field had before, under which it may be stored

	schema  *Schema
	index   int
	offset  uintptr
	storage reflect.Type
}

// Index is the field's place in its schema.
func (f *Field) Index() int { return f.index }

// Type returns the field's type as it is declared, such as "int[]".
func (f *Field) Type() string {
	if f.List {
		return f.Kind.String() + "[]"
	}
	return f.Kind.String()
}

func (f *Field) goType() reflect.Type {
	if f.List {
		return reflect.SliceOf(kindTypes[f.Kind])
	}
	return kindTypes[f.Kind]
}

func (f *Field) validate() error {
	switch {
	case f.Kind > Ref || f.Send > SendNever:
		return errors.New("unknown type or audience")
	case f.Precision != 0 && f.Kind != Float && f.Kind != Double:
		return fmt.Errorf("precision is for float and double, not for %s", f.Kind)
	case f.Precision < 0 || math.IsNaN(f.Precision) || math.IsInf(f.Precision, 0):
		return fmt.Errorf("precision must be a positive number, not %v", f.Precision)
	case f.Kind != Enum && len(f.Values) > 0:
		return fmt.Errorf("values are for enum, not for %s", f.Kind)
	case f.Kind == Enum && (len(f.Values) == 0 || len(f.Values) > MaxEnumValues):
		return fmt.Errorf("an enum needs 1 to %d values", MaxEnumValues)
	}
	for i, value := range f.Values {
		if slices.Contains(f.Values[:i], value) {
			return fmt.Errorf("the value %q is listed twice", value)
		}
	}
	return validateFormerNames(f.Name, f.Was)
}

// wrapError prefixes an error with the field's full name.
func (f *Field) wrapError(cause error) error {
	return fmt.Errorf("%s.%s: %w", f.schema.name, f.Name, cause)
}
