package scripting

// This file finds out, on the server, what clients need to run the predicted rules.

import (
	"fmt"
	"maps"
	"path"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/wire/ruleset"
	"github.com/tickwire/tickwire/scripting/internal/bind/ecsbind"
	"github.com/tickwire/tickwire/scripting/internal/lua/syntax"
	"github.com/tickwire/tickwire/systems"
)

func (s script) isPredicted() bool { return !s.ofKind && path.Base(s.Name) == "predicted.lua" }

// hooks returns how the scripts are bound to the world of sim.
func (i *Instance) hooks(sim *systems.Simulation) ecsbind.Hooks {
	hooks := ecsbind.Hooks{Family: sim.PrepareDespawn}
	if c := i.client; c != nil {
		hooks.Subjects, hooks.SpawnedUnsent, hooks.StandIns = c.own, c.prediction.MarkStandIn, c.prediction.StandIns
		hooks.IsUnsent = func(name string) bool { return !c.assets[name] }
	} else if slices.ContainsFunc(i.program.entries, script.isPredicted) {
		hooks.ReadsHidden = func(L *lua.LState, c *ecs.Component, f *ecs.Field) { i.mistakes.readsHidden(L, c, f) }
		hooks.IsUnsent, hooks.SpawnedUnsent = func(name string) bool { return !namesAsset(i.needs, name) }, sim.LeaveUnpaired
	}
	return hooks
}

// namesAsset reports whether a string literal names an asset. The needs come from listNeeds, which sorts them.
func namesAsset(needs ruleset.Needs, name string) bool {
	_, found := slices.BinarySearch(needs.Assets, name)
	return found
}

// rehearse loads the predicted scripts as a client will, without the rest of the game. That shows which modules
// a client needs, and what its outer variables will hold.
func (i *Instance) rehearse(c Config) error {
	config := i.sim.Config()
	config.Seed++ // A client's random numbers are not the server's.
	c.Print = nil
	client, err := i.program.newClient(systems.NewPrediction(config), c)
	if err != nil {
		return fmt.Errorf("%w (as clients load it, without game.lua)", err)
	}
	defer client.Close()
	i.needs = client.listNeeds()
	i.needs.Instructions, i.needs.MemoryMiB = c.Instructions, c.MemoryMiB
	size := 0
	for _, s := range slices.Concat(i.needs.Entries, i.needs.Modules) {
		if size += len(s.Text); size > ruleset.MaxSourceBytes {
			return fmt.Errorf("%s: predicted.lua and what it requires may have %d MiB together", s.File, ruleset.MaxSourceBytes>>20)
		}
	}
	i.mistakes = newMistakeLog(i, client)
	return nil
}

// listNeeds returns the scripts that a client's instance has run, and the words in them.
func (i *Instance) listNeeds() (needs ruleset.Needs) {
	for _, entry := range i.program.entries {
		if entry.isPredicted() {
			needs.Entries = append(needs.Entries, ruleset.Script{File: entry.Name, Text: entry.Text})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(i.required)) {
		needs.Modules = append(needs.Modules, ruleset.Script{Module: name, File: i.required[name].Name, Text: i.required[name].Text})
	}
	for _, s := range slices.Concat(needs.Entries, needs.Modules) {
		literals, names := syntax.Words(s.Text)
		needs.Assets, needs.Components = append(needs.Assets, literals...), append(append(needs.Components, literals...), names...)
	}
	distinct := func(words []string) []string {
		return slices.Clone(slices.Compact(slices.Sorted(slices.Values(words))))
	}
	needs.Assets, needs.Components = distinct(needs.Assets), distinct(needs.Components)
	return needs
}
