package frontend

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/tickwire/tickwire/internal/suggest"
	"github.com/tickwire/tickwire/scripting/module"
)

var errClosed = errors.New("the modules' runner is closed")

// Add starts a module of the player's own, with config laid over its defaults. It
// takes the place of a game's module of the same name. A second Reflex module is
// refused: see [Runner.Choose].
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

// Choose is Add for a Reflex module that replaces the current one, once both of
// its halves have loaded.
func (r *Runner) Choose(m *module.Module, config map[string]any) error {
	if !m.IsReflex {
		return fmt.Errorf("%q is not a Reflex module, so add it instead", m.Name)
	}
	return r.addOwn(m, config)
}

func (r *Runner) addOwn(m *module.Module, config map[string]any) error {
	config = r.overRecalled(m, config)
	v, err := r.prepare(m, config, false, r.find(m.Name))
	if err != nil {
		return err
	}
	e := r.entryFor(m.Name)
	e.fromGame, e.config = false, config
	r.begin(e, v)
	return nil
}

// Reload replaces both halves of the module of this name with those of m. If
// either does not load, the old pair runs on. Settings that still fit are kept.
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

// SetConfig lays values over the module's settings, and replaces both of its halves.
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

// Remove ends a module and forgets it. A game's plain modules run on every client,
// and cannot be removed.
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

// checkOneReflex refuses a Reflex module that would take the place of another unasked.
func (r *Runner) checkOneReflex(m *module.Module, self *entry) error {
	if !m.IsReflex || self != nil && self == r.chosen && self.reflex && r.active(self) {
		return nil
	}
	for _, e := range r.entries {
		if e != self && e.reflex && r.active(e) && r.mayLead(e) {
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
