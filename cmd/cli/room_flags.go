package cli

import (
	"cmp"
	"fmt"

	"github.com/spf13/pflag"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/gamefiles/jsonfile"
)

// roomFlags say which room a command runs without a server.
type roomFlags struct {
	kind, options string
	seed          uint64
}

func (f *roomFlags) declare(flags *pflag.FlagSet) {
	flags.StringVar(&f.kind, "kind", "", "run a room of this `KIND` (default main)")
	flags.StringVar(&f.options, "options", "", "give the room these options, as `JSON`")
	flags.Uint64Var(&f.seed, "seed", 0, "seed the random numbers with `N`")
}

// config describes the room, which is named after its kind.
func (f roomFlags) config() (tickwire.RoomConfig, error) {
	options, err := parseObject("options", f.options)
	if err != nil {
		return tickwire.RoomConfig{}, usagef("--options: %w", err)
	}
	return tickwire.RoomConfig{Name: f.kind, Kind: f.kind, Options: options, Seed: f.seed}, nil
}

// parseObject reads a JSON object. An empty text is an empty object.
func parseObject(noun, text string) (map[string]any, error) {
	node, err := jsonfile.Parse("JSON", cmp.Or(text, "{}"))
	if err != nil {
		return nil, err
	}
	fields, ok := node.Value().(map[string]any)
	if !ok {
		return nil, fmt.Errorf(`the %s must be an object such as {"x": 1}, not %s`, noun, node.Kind)
	}
	return fields, nil
}
