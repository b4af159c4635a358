// Package predicted builds, on a client, the simulation that runs the rules which a server has sent.
package predicted

import (
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/internal/wire/ruleset"
	"github.com/tickwire/tickwire/scripting"
	"github.com/tickwire/tickwire/space"
	"github.com/tickwire/tickwire/systems"
)

// Config holds what the rules and the catalog do not say.
type Config struct {
	TickRate int
	Room     string
	Setup    func(*systems.Simulation) error // declares the game's predicted Go rules; may be nil
	Logger   *slog.Logger                    // gets the faults of rules; default none
}

// Load returns a started prediction with an empty world. Release it after its last step. Load returns nil if this
// client has no rule to run, as when all predicted rules are written in Go and there is no Setup.
func Load(rules *wire.Rules, catalog *wire.Catalog, config Config) (*systems.Prediction, error) {
	if rules == nil || len(rules.Entries) == 0 && config.Setup == nil {
		return nil, nil
	}
	p := systems.NewPrediction(systems.Config{
		Name: config.Room, TickRate: config.TickRate, Plane: space.Plane(rules.Plane), MaxEntities: catalog.MaxEntities,
		Logger: config.Logger, Clock: time.Now,
	})
	if err := systems.CatchPanic(func() error { return fill(p, rules, catalog, config) }); err != nil {
		p.Release()
		return nil, fmt.Errorf("the predicted rules cannot be loaded: %w", err)
	}
	return p, nil
}

// fill takes the same steps, in the same order, as a server does for a room.
func fill(p *systems.Prediction, rules *wire.Rules, catalog *wire.Catalog, config Config) error {
	if err := defineComponents(p.World(), catalog.Components, rules.Defaults); err != nil {
		return err
	}
	program, err := compile(rules.Code)
	if err != nil {
		return err
	}
	scripts, err := program.LoadPrediction(p, rules.Rules, scripting.Config{Instructions: rules.Instructions, MemoryMiB: rules.MemoryMiB})
	if err != nil {
		return err
	}
	p.OnRelease(scripts.Close)
	if config.Setup != nil {
		if err := config.Setup(&p.Simulation); err != nil {
			return err
		}
	}
	for _, asset := range rules.Assets {
		if err := defineAsset(p.World(), asset); err != nil {
			return fmt.Errorf("asset %.64q: %w", asset.Name, err)
		}
	}
	scripts.NoteAssets()
	if err := scripts.Link(); err != nil {
		return err
	}
	return p.StartWith(rules.Plan)
}

// defineComponents adds the game's own components to the built-in ones. Where a game has taken a built-in's name,
// the catalog lists the built-in first, as BuiltinNAME. It gets that name here too once the game's own is defined.
func defineComponents(world *ecs.World, schemas []*ecs.Schema, defaults wire.Values) error {
	builtin, listed := map[string]*ecs.Component{}, map[string]bool{}
	for _, c := range world.Components() {
		builtin[c.Name()] = c
	}
	for _, schema := range schemas {
		name := schema.Name()
		original := name
		for builtin[original] == nil && strings.HasPrefix(original, yieldedPrefix) {
			original = original[len(yieldedPrefix):]
		}
		if builtin[original] != nil && !listed[original] {
			listed[original] = true
			continue
		}
		var fields []ecs.Field
		for _, f := range schema.Fields() {
			field := *f
			field.Default = defaults[name][f.Name]
			fields = append(fields, field)
		}
		withDefaults, err := ecs.NewSchema(name, fields...)
		if err == nil {
			_, err = world.Define(withDefaults)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

const yieldedPrefix = "Builtin"

func compile(code ruleset.Code) (*scripting.Program, error) {
	size := 0
	var entries []scripting.Source
	for _, s := range code.Entries {
		entries, size = append(entries, scripting.Source{Name: s.File, Text: s.Text}), size+len(s.Text)
	}
	modules := map[string]scripting.Source{}
	for _, s := range code.Modules {
		modules[s.Module], size = scripting.Source{Name: s.File, Text: s.Text}, size+len(s.Text)
	}
	if size > ruleset.MaxSourceBytes {
		return nil, fmt.Errorf("the scripts have more than %d MiB", ruleset.MaxSourceBytes>>20)
	}
	return scripting.Compile(entries, func(name string) (scripting.Source, error) {
		if source, isSent := modules[name]; isSent {
			return source, nil
		}
		return scripting.Source{}, errors.New("clients get only what predicted.lua requires at its top level")
	})
}

func defineAsset(world *ecs.World, asset wire.Asset) error {
	var patches []any
	for _, name := range slices.Sorted(maps.Keys(asset.Values)) {
		c, err := world.Component(name)
		if err != nil {
			return err
		}
		patch, err := c.Patch(asset.Values[name])
		if err != nil {
			return err
		}
		patches = append(patches, patch)
	}
	_, err := world.DefineAsset(asset.Name, asset.Store, patches...)
	return err
}
