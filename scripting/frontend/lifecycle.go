package frontend

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
	"github.com/tickwire/tickwire/scripting/module"
)

// A module's new version goes through three steps, and the old version runs until the last:
//
//  1. Its main.lua is tried in an instance that has no effects.
//  2. Its server.lua, if it has one, is uploaded, and the server tries that.
//  3. The old main.lua saves its Storage and ends, and the new main.lua starts.

// An entry is one of the player's modules, across all of its versions.
type entry struct {
	name             string
	reflex, fromGame bool
	module           *module.Module // the version that is loading, or else running, or else the latest that compiled
	config           map[string]any // the settings that the player has made
	hash             string         // the hash of the offered version, for a game's module
	awaited          bool           // the offer or the download has yet to arrive

	latest         *version // the version that began to load last
	running, trial *instance
	outcome
}

// An outcome says how an entry's last version ended, or why it did not load.
type outcome struct {
	ended      State
	reason     string
	superseded bool // the player chose another Reflex module, so the reason is no fault
}

// A version holds all that is needed to start a module's scripts.
type version struct {
	entry      *entry
	module     *module.Module
	config     map[string]any // every setting
	given      map[string]any // the settings that the player has made
	chunk      *vm.Chunk
	fromGame   bool
	storageKey string
}

// prepare makes a version, and reports the errors that can be found without running its scripts. self is the
// entry that the version will replace, or nil.
func (r *Runner) prepare(m *module.Module, config map[string]any, fromGame bool, self *entry) (*version, error) {
	if r.closed {
		return nil, errClosed
	}
	v := &version{module: m, given: config, fromGame: fromGame, storageKey: r.storageKey(m, fromGame)}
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

// replace starts loading new code for an entry, with those of the player's settings that are still
// valid.
func (r *Runner) replace(e *entry, m *module.Module) error {
	config := maps.Clone(e.config)
	for _, key := range slices.Sorted(maps.Keys(config)) {
		if _, err := m.CheckConfig(map[string]any{key: config[key]}); err != nil {
			r.report(e.name, "a setting is left out: %v", err)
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
	v.entry, e.latest = e, v
	e.name, e.module, e.reflex, e.awaited, e.reason = v.module.Name, v.module, v.module.IsReflex, false, ""
	e.dropTrial()
	if e.reflex {
		r.prefer(e)
	}
	if e.reflex || e.running != nil || r.uploads.contains(e) {
		e.trial = r.newInstance(v, true)
	} else {
		r.start(v, 0)
	}
}

// prefer makes e the chosen Reflex module, and cancels other Reflex modules' downloads and trials. A module that
// was chosen earlier keeps running until e starts.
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

// isNewestChoice reports whether no Reflex module that was chosen after e is running or starting.
func (r *Runner) isNewestChoice(e *entry) bool {
	return e == r.chosen || r.chosen == nil || !r.chosen.reflex || !r.active(r.chosen)
}

func (e *entry) supersede(by *entry) {
	if e != by && e.running == nil {
		e.outcome = outcome{ended: Stopped, reason: fmt.Sprintf("%q was chosen instead", by.name), superseded: true}
	}
}

func (e *entry) dropTrial() {
	if e.trial != nil {
		e.trial.close()
		e.trial = nil
	}
}

// try runs an entry's trial for one frame. If the trial fails, the new version is refused. Once the trial has
// loaded, the new version is started or, for a Reflex module, queued for upload.
func (r *Runner) try(e *entry) {
	trial, said := e.trial, e.trial.script.Problem()
	switch _, err := trial.script.Load(trial.budget()); {
	case err != nil:
		e.dropTrial()
		for _, line := range trial.heldLines {
			r.print(line)
		}
		r.refuse(e, trial.reason(err))
	case !trial.script.Loaded():
		if stall := trial.script.Problem(); stall != said {
			r.print(stall)
		}
	case trial.module.IsReflex:
		e.dropTrial()
		r.queueUpload(trial.version)
	default:
		awaited := e.awaited // An even newer version may be waiting to be downloaded.
		r.end(e, Stopped, "")
		r.start(trial.version, 0)
		e.awaited = awaited
	}
}

// run gives a running module one frame.
func (r *Runner) run(e *entry) {
	in := e.running
	switch err := in.step(); {
	case err == nil:
	case in.script.Loaded():
		r.halt(e, Stopped, in.reason(err))
		r.report(e.name, "stopped: %s", e.reason)
	default:
		r.halt(e, Refused, in.reason(err))
		r.report(e.name, "not started: %s", e.reason)
	}
}

// start runs a version's main.lua. number identifies its server.lua, and is 0 if it has none.
func (r *Runner) start(v *version, number uint32) {
	for _, warning := range v.module.Warnings {
		r.report(v.module.Name, "warning: %s", warning)
	}
	for other := range r.running() {
		for _, tag := range v.module.Tags {
			if slices.Contains(other.module.Tags, tag) {
				r.report(v.module.Name, "warning: %q has the tag %q too; both run", other.module.Name, tag)
				break
			}
		}
	}
	if v == v.entry.latest {
		v.entry.reason = ""
	}
	v.entry.running = r.newInstance(v, false)
	v.entry.running.number = number
}

// refuse records and prints why a new version will not run.
func (r *Runner) refuse(e *entry, reason string) {
	e.outcome = outcome{ended: Refused, reason: truncate(reason)}
	if e.running != nil {
		r.revert(e)
		r.report(e.name, "not reloaded, so the old version runs on: %s", reason)
	} else {
		r.report(e.name, "not started: %s", reason)
	}
}

// revert goes back to the code and the settings of the version that runs, unless another version is on its way.
func (r *Runner) revert(e *entry) {
	if v := e.running.version; !r.isComing(e) {
		e.module, e.config, e.reflex, e.fromGame = v.module, v.given, v.module.IsReflex, v.fromGame
	}
}

// halt ends a module's running scripts, but lets a pending replacement go on loading.
func (r *Runner) halt(e *entry, state State, reason string) {
	paired := e.running != nil && e.running.module.IsReflex
	e.stop()
	e.outcome = outcome{ended: state, reason: truncate(reason)}
	if paired {
		r.stopServerScript()
	}
}

// end stops a module's running scripts, and cancels any pending replacement.
func (r *Runner) end(e *entry, state State, reason string) {
	e.dropTrial()
	e.awaited = false
	uploaded := r.uploads.withdraw(e) && (e.running == nil || !e.running.module.IsReflex)
	r.halt(e, state, reason)
	if uploaded {
		r.stopServerScript()
	}
}

func (e *entry) stop() {
	if e.running != nil {
		e.running.close()
		e.running = nil
	}
}
