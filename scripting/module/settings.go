package module

import (
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/tickwire/tickwire/internal/gamefiles/jsonfile"
	"github.com/tickwire/tickwire/internal/wire/modmsg"
)

// SettingType says which values a setting takes.
type SettingType string

// The types of setting, and the Go values that they have in a config.
const (
	Bool     SettingType = "bool"     // a bool
	Number   SettingType = "number"   // a float64 from Min to Max
	Color    SettingType = "color"    // a map[string]any with r, g, b and a, each a float64 from 0 to 1
	Enum     SettingType = "enum"     // a float64: an index of Options, from 0
	MaskEnum SettingType = "maskenum" // a float64: the sum of 1 for the first option, 2 for the second, 4 ...
)

const maxMaskOptions = 32

// Setting is an entry of config.json.
type Setting struct {
	Key, Label string
	Type       SettingType
	Default    any
	Min, Max   float64 // infinite where the file sets none
	Options    []string
}

func (m *Module) readSettings() error {
	root, err := m.files.json(settingsFile)
	if root == nil {
		return err
	}
	items, err := root.Items()
	if len(items) > modmsg.MaxSettings {
		return root.Errorf("there are %d settings; the limit is %d", len(items), modmsg.MaxSettings)
	}
	errs := []error{err}
	for _, item := range items {
		s, err := m.readSetting(item)
		if err == nil && slices.ContainsFunc(m.Settings, func(other Setting) bool { return other.Key == s.Key }) {
			err = item.Errorf("an earlier setting has the key %q too", s.Key)
		}
		m.Settings, errs = append(m.Settings, s), append(errs, err)
	}
	return errors.Join(errs...)
}

func (m *Module) readSetting(item *jsonfile.Node) (Setting, error) {
	s := Setting{Min: math.Inf(-1), Max: math.Inf(1)}
	keys, err := m.members(item, "key", "label", "type", "value", "min", "max", "options")
	if err != nil {
		return s, err
	}
	err = errors.Join(
		required(item, keys, "key", &s.Key, asName),
		required(item, keys, "type", &s.Type, asSettingType),
		optional(keys["label"], &s.Label, asLabel),
		optional(keys["min"], &s.Min, (*jsonfile.Node).Number),
		optional(keys["max"], &s.Max, (*jsonfile.Node).Number),
		optional(keys["options"], &s.Options, asLabels),
	)
	switch {
	case err != nil:
		return s, err
	case s.Type == Number && s.Min > s.Max:
		return s, keys["min"].Errorf("%v is more than max, which is %v", s.Min, s.Max)
	case (s.Type == Enum || s.Type == MaskEnum) && len(s.Options) == 0:
		return s, item.Errorf(`a setting of type %s needs "options"`, s.Type)
	case s.Type == MaskEnum && len(s.Options) > maxMaskOptions:
		return s, keys["options"].Errorf("there are %d options; the limit is %d", len(s.Options), maxMaskOptions)
	}
	if s.Label == "" {
		s.Label = s.Key
	}
	return s, m.readDefault(&s, keys["value"])
}

func (m *Module) readDefault(s *Setting, n *jsonfile.Node) (err error) {
	if n == nil {
		s.Default, err = s.check(map[SettingType]any{Bool: false, Number: 0.0, Color: "#fff", Enum: 0.0, MaskEnum: 0.0}[s.Type])
		return err
	}
	if s.Default, err = s.check(n.Value()); err != nil {
		return n.Errorf("%w", err)
	}
	if written, ok := n.Value().(float64); ok && s.Type == Number && written != s.Default {
		m.warn(n.Errorf("%v is outside min and max, so it counts as %v", written, s.Default))
	}
	return nil
}

func asSettingType(n *jsonfile.Node) (SettingType, error) {
	if text, _ := n.Value().(string); strings.EqualFold(text, "boolean") {
		return Bool, nil
	}
	choice, err := n.Choice(string(Bool), string(Number), string(Color), string(Enum), string(MaskEnum))
	return SettingType(choice), err
}
