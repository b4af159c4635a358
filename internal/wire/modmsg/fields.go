package modmsg

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// fields reads a message's fields in order, and keeps the first mistake.
type fields struct {
	rest []any
	err  error
}

func fieldsOf(data any) *fields {
	list, ok := data.([]any)
	if !ok {
		return &fields{err: errors.New("the data is not a list")}
	}
	return &fields{rest: list}
}

func (f *fields) end() error {
	f.need(len(f.rest) == 0, "the list of fields", "is too long")
	return f.err
}

func (f *fields) need(ok bool, field, otherwise string) {
	if !ok && f.err == nil {
		f.err = fmt.Errorf("%s %s", field, otherwise)
	}
}

func next[T any](f *fields, field string) (value T) {
	f.need(len(f.rest) > 0, field, "is missing")
	if f.err != nil {
		return value
	}
	value, ok := f.rest[0].(T)
	f.rest = f.rest[1:]
	f.need(ok, field, "has the wrong type")
	return value
}

func (f *fields) number(field string) float64 {
	n := next[float64](f, field)
	f.need(isFinite(n), field, "is not finite")
	return n
}

func (f *fields) whole(field string, most float64) float64 {
	n := f.number(field)
	f.need(n >= 0 && n <= most && n == math.Trunc(n), field, "is not a whole number in its range")
	return n
}

func (f *fields) uint32(field string) uint32 { return uint32(f.whole(field, math.MaxUint32)) }

func (f *fields) size(field string) int { return int(f.whole(field, MaxPacked)) }

func (f *fields) text(field string, most int) string {
	text := next[string](f, field)
	if len(text) > most {
		f.need(false, field, fmt.Sprintf("has %d bytes; the limit is %d", len(text), most))
	}
	return text
}

func (f *fields) choice(field string, choices ...string) string {
	text := next[string](f, field)
	f.need(slices.Contains(choices, text), field, "is none of "+strings.Join(choices, ", "))
	return text
}

func (f *fields) name() string {
	name := next[string](f, "name")
	f.need(IsName(name), "name", "is empty, too long or not printable")
	return name
}

func (f *fields) hash() string {
	hash := next[string](f, "hash")
	f.need(len(hash) == 64 && strings.Trim(hash, "0123456789abcdef") == "", "hash", "is not 64 hex digits")
	return hash
}

func (f *fields) config() map[string]any {
	config := next[map[string]any](f, "config")
	f.need(len(config) <= MaxSettings, "config", "has too many settings")
	for key, value := range config {
		f.need(IsName(key) && isSetting(value), "config", "has a key or a value that no setting can have")
	}
	return config
}

func (f *fields) modules() (modules []Offered) {
	list := next[[]any](f, "modules")
	f.need(len(list) <= MaxModules, "modules", "are too many")
	for i := 0; i < len(list) && f.err == nil; i++ {
		m := fieldsOf(list[i])
		modules = append(modules, Offered{m.name(), m.hash(), m.size("size"), next[bool](m, "reflex")})
		f.err = m.end()
	}
	return modules
}

// IsName reports whether text can be a module's name or a setting's key.
func IsName(text string) bool {
	return text != "" && len(text) <= MaxName && utf8.ValidString(text) && !strings.ContainsFunc(text, unicode.IsControl)
}

func isSetting(value any) bool {
	switch value := value.(type) {
	case bool:
		return true
	case float64:
		return isFinite(value)
	case map[string]any:
		for _, channel := range []string{"r", "g", "b", "a"} {
			if n, ok := value[channel].(float64); !ok || !isFinite(n) || n < 0 || n > 1 {
				return false
			}
		}
		return len(value) == 4
	}
	return false
}

func isFinite(n float64) bool { return !math.IsNaN(n) && !math.IsInf(n, 0) }
