package frontend

import (
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"

	"github.com/tickwire/tickwire/internal/suggest"
	"github.com/tickwire/tickwire/internal/wire/modmsg"
	"github.com/tickwire/tickwire/scripting/module"
)

var errClosed = errors.New("the modules' runner is closed")

// Runner holds one player's modules, and lets an application add, replace, configure and remove them. The
// application gets the runner from its client, and must use the runner on the client's goroutine.
type Runner struct {
	device
	closed bool

	entries  []*entry
	chosen   *entry // the Reflex module that the player chose last
	uploads  uploadQueue
	offer    *modmsg.Offer
	recalled map[string]map[string]any
}

// Add starts one of the player's own modules. Values in config override its default settings. The
// module replaces a game's module of the same name. A second Reflex module is refused: see
// [Runner.Choose].
//
// The module loads during the next frames, and [Runner.Status] tells how that went.
func (r *Runner) Add(m *module.Module, config map[string]any) error {
	if e := r.find(m.Name); e != nil && !e.fromGame && r.active(e) {
		return fmt.Errorf("a module named %q is running already", m.Name)
	}
	if err := r.checkOneReflex(m, r.find(m.Name)); err != nil {
		return err
	}
	return r.addOwn(m, config)
}

// Choose is like Add, for a Reflex module. The module replaces the current Reflex module once both
// of its scripts have loaded.
func (r *Runner) Choose(m *module.Module, config map[string]any) error {
	if !m.IsReflex {
		return fmt.Errorf("%q is not a Reflex module, so add it instead", m.Name)
	}
	return r.addOwn(m, config)
}

func (r *Runner) addOwn(m *module.Module, config map[string]any) error {
	config = r.withRecalled(m, config)
	v, err := r.prepare(m, config, false, r.find(m.Name))
	if err != nil {
		return err
	}
	e := r.entryFor(m.Name)
	e.fromGame, e.config = false, config
	r.begin(e, v)
	return nil
}

// Reload replaces the scripts of the named module with those of m. If either script fails to load,
// the old scripts keep running. Settings that are still valid are kept.
func (r *Runner) Reload(name string, m *module.Module) error {
	e, err := r.known(name)
	switch other := r.find(m.Name); {
	case err != nil:
		return err
	case e.fromGame:
		return fmt.Errorf("%q is the game's module, which only the game can change", name)
	case other != nil && other != e:
		return fmt.Errorf("%q cannot be renamed to %q, which is the name of another module", name, m.Name)
	}
	if err := r.checkOneReflex(m, e); err != nil {
		return err
	}
	return r.replace(e, m)
}

// SetConfig changes some of a module's settings, and restarts its scripts.
func (r *Runner) SetConfig(name string, values map[string]any) error {
	e, err := r.known(name)
	if err != nil {
		return err
	}
	config := map[string]any{}
	maps.Copy(config, e.config)
	maps.Copy(config, values)
	if e.awaited {
		e.config = config
		return nil
	}
	if e.module == nil {
		return fmt.Errorf("%q has not loaded: %s", name, e.reason)
	}
	if err := r.checkOneReflex(e.module, e); err != nil {
		return err
	}
	v, err := r.prepare(e.module, config, e.fromGame, e)
	if err == nil {
		e.config = config
		r.begin(e, v)
	}
	return err
}

// Remove ends a module and forgets it. The game's modules run on every client and cannot be
// removed, unless they are Reflex modules.
func (r *Runner) Remove(name string) error {
	e, err := r.known(name)
	if err != nil {
		return err
	}
	if e.fromGame && !e.reflex {
		return fmt.Errorf("%q is a part of the game", name)
	}
	r.forget(e)
	r.followOffer()
	return nil
}

func (r *Runner) known(name string) (*entry, error) {
	if r.closed {
		return nil, errClosed
	}
	if e := r.find(name); e != nil {
		return e, nil
	}
	var names []string
	for _, e := range r.entries {
		names = append(names, e.name)
	}
	return nil, fmt.Errorf("there is no module %q%s", name, suggest.Hint(name, names))
}

// checkOneReflex refuses a Reflex module that would replace another without a call of Choose.
func (r *Runner) checkOneReflex(m *module.Module, self *entry) error {
	if !m.IsReflex || self != nil && self == r.chosen && self.reflex && r.active(self) {
		return nil
	}
	for _, e := range r.entries {
		if e != self && e.reflex && r.active(e) && r.isNewestChoice(e) {
			return fmt.Errorf("%q and %q are both Reflex modules, and a player runs one at a time", e.name, m.Name)
		}
	}
	return nil
}

func (r *Runner) entryFor(name string) *entry {
	e := r.find(name)
	if e == nil {
		e = &entry{name: name}
		r.entries = append(r.entries, e)
	}
	return e
}

func (r *Runner) forget(e *entry) {
	r.end(e, Stopped, "")
	r.entries = slices.DeleteFunc(r.entries, func(other *entry) bool { return other == e })
}

func (r *Runner) running() iter.Seq[*instance] {
	return func(yield func(*instance) bool) {
		for _, e := range r.entries {
			if e.running != nil && !yield(e.running) {
				return
			}
		}
	}
}
