package systems

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/suggest"
)

// Check limits the values of one parameter. In a list, Min, Max and Owned apply
// to each item.
type Check struct {
	Min, Max  *float64
	MaxLength int  // the characters of a string or the items of a list; 0 for no limit
	Owned     bool // a player may name only its own entities
	Optional  bool // the parameter may be left out although it has no default, and an entity may be None
}

func checksByField(params *ecs.Schema, checks map[string]Check) ([]Check, error) {
	byField := make([]Check, len(params.Fields()))
	for _, name := range slices.Sorted(maps.Keys(checks)) {
		f, err := params.Field(name)
		if err != nil {
			return nil, err
		}
		if err := checks[name].validateFor(f); err != nil {
			return nil, fmt.Errorf("parameter %q: %w", name, err)
		}
		byField[f.Index()] = checks[name]
	}
	return byField, nil
}

func (c Check) validateFor(f *ecs.Field) error {
	isNumber := f.Kind == ecs.Int || f.Kind == ecs.Float || f.Kind == ecs.Double
	switch {
	case (c.Min != nil || c.Max != nil) && !isNumber:
		return fmt.Errorf("min and max are for numbers, not for %s", f.Type())
	case c.Min != nil && c.Max != nil && *c.Min > *c.Max:
		return fmt.Errorf("min %v is above max %v", *c.Min, *c.Max)
	case c.MaxLength < 0 || c.MaxLength > 0 && !f.List && f.Kind != ecs.String:
		return errors.New("maxLength is a positive number, for a string or a list")
	case c.Owned && f.Kind != ecs.Ref:
		return fmt.Errorf("owned is for entities, not for %s", f.Type())
	case f.Default != nil:
		if err := c.allows(f.Default); err != nil {
			return fmt.Errorf("its default %w", err)
		}
	}
	return nil
}

// allows checks a value, as Record.Get returns it, against every limit except Owned.
func (c Check) allows(value any) error {
	switch value := value.(type) {
	case int32:
		return inRange(c, float64(value))
	case float32:
		return inRange(c, value)
	case float64:
		return inRange(c, value)
	case string:
		return c.allowsLength(utf8.RuneCountInString(value), "characters")
	}
	list := reflect.ValueOf(value)
	if list.Kind() != reflect.Slice {
		return nil
	}
	for _, item := range list.Seq2() {
		if err := (Check{Min: c.Min, Max: c.Max}).allows(item.Interface()); err != nil {
			return err
		}
	}
	return c.allowsLength(list.Len(), "items")
}

// inRange compares in the value's own precision, so that 0.1 is within a max of 0.1.
func inRange[T float32 | float64](c Check, n T) error {
	switch {
	case math.IsNaN(float64(n)) || math.IsInf(float64(n), 0):
		return errors.New("must be a finite number")
	case c.Min != nil && n < T(*c.Min):
		return fmt.Errorf("must be at least %v, not %v", *c.Min, n)
	case c.Max != nil && n > T(*c.Max):
		return fmt.Errorf("must be at most %v, not %v", *c.Max, n)
	}
	return nil
}

func (c Check) allowsLength(n int, unit string) error {
	if c.MaxLength > 0 && n > c.MaxLength {
		return fmt.Errorf("must have at most %d %s, not %d", c.MaxLength, unit, n)
	}
	return nil
}

// checksOf reads the check tags of the struct whose schema is params.
func checksOf[P any](params *ecs.Schema) (map[string]Check, error) {
	checks, fields := map[string]Check{}, params.Fields()
	for member := range reflect.TypeFor[P]().Fields() {
		if !member.IsExported() || member.Tag.Get("net") == "-" {
			continue
		}
		check, err := parseCheck(member.Tag.Get("check"))
		if err != nil {
			return nil, fmt.Errorf("the check tag of %s: %w", member.Name, err)
		}
		checks[fields[0].Name], fields = check, fields[1:]
	}
	return checks, nil
}

func parseCheck(tag string) (c Check, err error) {
	for option := range strings.SplitSeq(tag, ",") {
		switch key, value, _ := strings.Cut(strings.TrimSpace(option), "="); key {
		case "":
		case "min":
			c.Min = new(float64)
			*c.Min, err = strconv.ParseFloat(value, 64)
		case "max":
			c.Max = new(float64)
			*c.Max, err = strconv.ParseFloat(value, 64)
		case "maxLength":
			c.MaxLength, err = strconv.Atoi(value)
		case "owned":
			c.Owned = true
		case "optional":
			c.Optional = true
		default:
			err = fmt.Errorf("unknown option %q%s", key, suggest.Hint(key, []string{"min", "max", "maxLength", "owned", "optional"}))
		}
		if err != nil {
			return Check{}, err
		}
	}
	return c, nil
}
