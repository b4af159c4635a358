package frontend

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
	"github.com/tickwire/tickwire/scripting/module"
)

// A module's new version goes through three steps, and until the last the old one runs on:
//
//  1. Its main.lua is tried in an instance that has no effects.
//  2. Its server.lua, if it has one, is uploaded, and the server tries that.
//  3. The old client half saves its Storage and ends, and the new one starts.

// An entry is a name among the player's modules.
type entry struct {
	name             string
	reflex, fromGame bool
	module           *module.Module // the latest that compiled
	config           map[string]any // what the player has set
	hash             string         // of the offer that it follows
	awaited          bool           // that offer or its files are still to come

	running, trial *instance
	ended          State
	reason         string
}

// A version is all that it takes to start a pair of halves.
type version struct {
	entry      *entry
	module     *module.Module
	config     map[string]any
	chunk      *vm.Chunk
	fromGame   bool
	storageKey string
}

// prepare finds the mistakes that show without running anything. self is the entry to be replaced, or nil.
func (r *Runner) prepare(m *module.Module, config map[string]any, fromGame bool, self *entry) (*version, error) {
	if r.closed {
		return nil, errClosed
	}
	v := &version{module: m, fromGame: fromGame, storageKey: r.storageKey(m, fromGame)}
	for _, e := range r.entries {
		if e != self && e.module != nil && r.active(e) && r.storageKey(e.module, e.fromGame) == v.storageKey && (!e.reflex || !m.IsReflex) {
			return nil, fmt.Errorf("%q and %q have one Id, and would overwrite each other's Storage", e.name, m.Name)
		}
	}
	var err error
	if v.config, err = m.CheckConfig(config); err != nil {
		return nil, err
	}
	v.chunk, err = vm.Compile(module.MainFile, m.Main)
	return v, err
}

// replace begins new code with those of the player's settings that it still has.
func (r *Runner) replace(e *entry, m *module.Module) error {
	config := maps.Clone(e.config)
	for _, key := range slices.Sorted(maps.Keys(config)) {
		if _, err := m.CheckConfig(map[string]any{key: config[key]}); err != nil {
			r.say(e.name, "a setting is left out: %v", err)
			delete(config, key)
		}
	}
	v, err := r.prepare(m, config, e.fromGame, e)
	if err != nil {
		r.refuse(e, err.Error())
		return err
	}
	e.config = config
	r.begin(e, v)
	return nil
}

func (r *Runner) begin(e *entry, v *version) {
	v.entry = e
	e.name, e.module, e.reflex, e.awaited, e.reason = v.module.Name, v.module, v.module.IsReflex, false, ""
	e.dropTrial()
	if e.reflex {
		r.prefer(e)
	}
	if e.reflex || e.running != nil || r.link.carries(e) {
		e.trial = r.newInstance(v, true)
	} else {
		r.start(v, 0)
	}
}

// prefer makes e the newest choice. An earlier one that runs goes on until e does.
func (r *Runner) prefer(e *entry) {
	r.chosen = e
	for _, other := range r.entries {
		if other != e && other.reflex && (other.awaited || other.trial != nil) {
			other.awaited = false
			other.dropTrial()
			other.supersede(e)
		}
	}
}

// mayLead reports whether no newer choice runs or is on its way.
func (r *Runner) mayLead(e *entry) bool {
	return e == r.chosen || r.chosen == nil || !r.active(r.chosen)
}

func (e *entry) supersede(by *entry) {
	if e != by && e.running == nil {
		e.ended, e.reason = Stopped, fmt.Sprintf("%q was chosen instead", by.name)
	}
}

func (e *entry) dropTrial() {
	if e.trial != nil {
		e.trial.close()
		e.trial = nil
	}
}

// try gives a trial one frame.
func (r *Runner) try(e *entry) {
	trial := e.trial
	switch _, err := trial.half.Load(trial.budget()); {
	case err != nil:
		e.dropTrial()
		for _, line := range trial.heldLines {
			r.print(line)
		}
		r.refuse(e, trial.reason(err))
	case !trial.half.Loaded():
	case trial.module.IsReflex:
		e.dropTrial()
		r.queueUpload(trial.version)
	default:
		awaited := e.awaited // the game may have a newer version still
		r.end(e, Stopped, "")
		r.start(trial.version, 0)
		e.awaited = awaited
	}
}

// start runs a client half. number is that of its server half, or 0.
func (r *Runner) start(v *version, number uint32) {
	for _, warning := range v.module.Warnings {
		r.say(v.module.Name, "warning: %s", warning)
	}
	for other := range r.running() {
		for _, tag := range v.module.Tags {
			if slices.Contains(other.module.Tags, tag) {
				r.say(v.module.Name, "warning: %q has the tag %q too; both run", other.module.Name, tag)
				break
			}
		}
	}
	if v.module == v.entry.module {
		v.entry.reason = ""
	}
	v.entry.running = r.newInstance(v, false)
	v.entry.running.number = number
}

// refuse tells why a new version will not run.
func (r *Runner) refuse(e *entry, reason string) {
	e.ended, e.reason = Refused, cut(reason)
	if e.running != nil {
		r.say(e.name, "not reloaded, so the old version runs on: %s", reason)
	} else {
		r.say(e.name, "not started: %s", reason)
	}
}

// halt ends the running pair, and leaves a replacement on its way.
func (r *Runner) halt(e *entry, state State, reason string) {
	paired := e.running != nil && e.running.module.IsReflex
	e.stop()
	e.ended, e.reason = state, cut(reason)
	if paired {
		r.stopServerHalf()
	}
}

// end leaves nothing of a module running or on its way.
func (r *Runner) end(e *entry, state State, reason string) {
	e.dropTrial()
	e.awaited = false
	uploaded := r.link.withdraw(e) && (e.running == nil || !e.running.module.IsReflex)
	r.halt(e, state, reason)
	if uploaded {
		r.stopServerHalf()
	}
}

func (e *entry) stop() {
	if e.running != nil {
		e.running.close()
		e.running = nil
	}
}
