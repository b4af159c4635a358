package module

import (
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/tickwire/tickwire/internal/encoding/payload"
	"github.com/tickwire/tickwire/internal/suggest"
)

var channels = []string{"r", "g", "b", "a"}

// DefaultConfig returns a new map from each setting's key to its default value.
func (m *Module) DefaultConfig() map[string]any {
	config := make(map[string]any, len(m.Settings))
	for _, s := range m.Settings {
		config[s.Key] = s.Default
		if color, ok := s.Default.(map[string]any); ok {
			config[s.Key] = maps.Clone(color)
		}
	}
	return config
}

// CheckConfig returns the default settings, overridden by values. A value may have any form that
// config.json allows. It is returned in the form of its [SettingType], with numbers clamped. An
// unknown key or an invalid value is an error.
func (m *Module) CheckConfig(values map[string]any) (map[string]any, error) {
	config := m.DefaultConfig()
	var errs []error
	for _, key := range slices.Sorted(maps.Keys(values)) {
		i := slices.IndexFunc(m.Settings, func(s Setting) bool { return s.Key == key })
		if i < 0 {
			errs = append(errs, fmt.Errorf("there is no setting %.100q%s", key, suggest.Hint(key, slices.Sorted(maps.Keys(config)))))
			continue
		}
		value, err := payload.Copy(values[key])
		if err == nil {
			config[key], err = m.Settings[i].check(value)
		}
		if err != nil {
			errs = append(errs, fmt.Errorf("setting %q: %w", key, err))
		}
	}
	if len(errs) > 0 {
		return nil, errors.Join(errs...)
	}
	return config, nil
}

// check validates a value, and converts it to the form of the setting's type.
func (s Setting) check(value any) (any, error) {
	switch s.Type {
	case Bool:
		if _, ok := value.(bool); !ok {
			return nil, errors.New("must be true or false, without quotes")
		}
		return value, nil
	case Number:
		n, ok := value.(float64)
		if !ok || math.IsNaN(n) || math.IsInf(n, 0) {
			return nil, errors.New("must be a number, without quotes")
		}
		return min(max(n, s.Min), s.Max), nil
	case Color:
		return checkColor(value)
	case Enum:
		index, err := s.option(value)
		return float64(index), err
	default:
		return s.checkMask(value)
	}
}

// option returns the index of an option that is given by index or by name.
func (s Setting) option(value any) (int, error) {
	if name, ok := value.(string); ok {
		if !slices.Contains(s.Options, name) {
			if name, ok = spelling(strings.TrimSpace(name), s.Options); !ok {
				return 0, fmt.Errorf("there is no option %.100q%s", value, suggest.Hint(value.(string), s.Options))
			}
		}
		return slices.Index(s.Options, name), nil
	}
	if n, ok := value.(float64); ok && n >= 0 && n < float64(len(s.Options)) && n == math.Trunc(n) {
		return int(n), nil
	}
	return 0, fmt.Errorf("must be the name of an option, or its index from 0 to %d", len(s.Options)-1)
}

func (s Setting) checkMask(value any) (any, error) {
	all := float64(uint64(1)<<len(s.Options) - 1)
	unfit := fmt.Errorf("must be a list of names of options, or a whole number from 0 to %.0f", all)
	names, isList := value.([]any)
	if n, ok := value.(float64); ok && n == -1 { // every bit is set
		return all, nil
	} else if ok && n >= 0 && n <= all && n == math.Trunc(n) {
		return n, nil
	} else if !isList {
		names = []any{value}
	}
	var mask uint32
	for _, name := range names {
		if _, ok := name.(string); !ok {
			return nil, unfit
		}
		index, err := s.option(name)
		if err != nil {
			return nil, err
		}
		mask |= 1 << index
	}
	return float64(mask), nil
}

func checkColor(value any) (any, error) {
	var parts []any
	switch value := value.(type) {
	case []any:
		parts = value
	case string:
		parts = hexChannels(value)
	case map[string]any:
		for _, channel := range channels[:min(len(value), len(channels))] {
			parts = append(parts, value[channel])
		}
	}
	if len(parts) != 3 && len(parts) != 4 {
		return nil, errors.New(`must be [r, g, b, a] or hex digits such as "#ff8800"`)
	}
	color := map[string]any{"a": 1.0}
	for i, part := range parts {
		if n, ok := part.(float64); !ok || math.IsNaN(n) || n < 0 || n > 1 {
			return nil, fmt.Errorf("%s must be a number from 0 to 1", channels[i])
		}
		color[channels[i]] = part
	}
	return color, nil
}

// hexChannels returns nil unless text has one or two hex digits for each channel.
func hexChannels(text string) (parts []any) {
	digits := []byte(strings.TrimPrefix(strings.TrimSpace(text), "#"))
	if len(digits) <= len(channels) {
		var doubled []byte
		for _, digit := range digits {
			doubled = append(doubled, digit, digit)
		}
		digits = doubled
	}
	levels, err := hex.DecodeString(string(digits))
	if err != nil {
		return nil
	}
	for _, level := range levels {
		parts = append(parts, float64(level)/255)
	}
	return parts
}
