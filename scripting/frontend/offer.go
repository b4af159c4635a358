package frontend

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tickwire/tickwire/internal/suggest"
	"github.com/tickwire/tickwire/internal/wire/modmsg"
)

// These limit what a game can make a client run, however many modules it offers.
const (
	maxGameModules = 32
	maxGameBytes   = 256 << 20
)

// Offered returns the names of the game's Reflex modules, for [Runner.ChooseOffered].
func (r *Runner) Offered() (names []string) {
	if r.offer != nil {
		for _, o := range r.offer.Modules {
			if o.Reflex {
				names = append(names, o.Name)
			}
		}
	}
	return names
}

// ChooseOffered is like [Runner.Choose], for one of the game's Reflex modules, which is downloaded first. Until
// the game's offer has arrived, any name is accepted, and [Runner.Status] later reports a wrong name.
func (r *Runner) ChooseOffered(name string, config map[string]any) error {
	if r.closed {
		return errClosed
	}
	if r.offer != nil && !slices.Contains(r.Offered(), name) {
		return r.notOffered(name)
	}
	if e := r.find(name); e != nil && !e.fromGame && !e.reflex && r.active(e) {
		return fmt.Errorf("a module named %q is running already", name)
	}
	e := r.entryFor(name)
	e.dropTrial()
	e.fromGame, e.reflex, e.awaited, e.module, e.hash, e.reason, e.config = true, true, true, nil, "", "", maps.Clone(config)
	r.prefer(e)
	r.followOffer()
	return nil
}

func (r *Runner) notOffered(name string) error {
	return fmt.Errorf("the game offers no Reflex module %q%s", name, suggest.Hint(name, r.Offered()))
}

func (r *Runner) takeOffer(offer modmsg.Offer) {
	r.offer, r.plane = &offer, offer.Plane
	for _, o := range offer.Modules {
		if e := r.find(o.Name); e != nil && !e.fromGame && !o.Reflex {
			r.report(o.Name, "runs in place of the game's module of this name")
		}
	}
	r.followOffer()
}

// followOffer adds, updates and removes the game's modules until they match the offer.
func (r *Runner) followOffer() {
	if r.offer == nil {
		return
	}
	for _, e := range slices.Clone(r.entries) {
		if _, found := r.offered(e); e.fromGame && !found {
			r.retire(e)
		}
	}
	count, bytes := 0, 0
	for _, o := range r.offer.Modules {
		if !o.Reflex && r.find(o.Name) == nil {
			r.entryFor(o.Name).fromGame = true
		}
		e := r.find(o.Name)
		if e == nil || !e.fromGame || e.reflex && e != r.chosen && !r.active(e) {
			continue
		}
		if count, bytes = count+1, bytes+o.Size; count > maxGameModules || bytes > maxGameBytes {
			r.end(e, Refused, fmt.Sprintf("a game may run %d modules of %d MiB in all on a client", maxGameModules, maxGameBytes>>20))
			r.report(e.name, "not started: %s", e.reason)
			e.hash, e.module = "", nil
		} else if e.hash != o.Hash && (!e.reflex || r.isNewestChoice(e)) {
			e.hash, e.awaited = o.Hash, true
		}
	}
}

// retire ends a module that the game does not offer.
func (r *Runner) retire(e *entry) {
	switch {
	case !e.reflex || slices.ContainsFunc(r.offer.Modules, func(o modmsg.Offered) bool { return o.Name == e.name }):
		r.forget(e)
	case e.hash == "" && e.awaited:
		e.awaited = false
		r.refuse(e, r.notOffered(e.name).Error())
	case e.hash != "" && r.active(e):
		r.end(e, Stopped, "the game no longer offers it")
		r.report(e.name, "stopped: %s", e.reason)
		e.hash = ""
	}
}

func (r *Runner) offered(e *entry) (modmsg.Offered, bool) {
	if r.offer != nil {
		for _, o := range r.offer.Modules {
			if o.Name == e.name && o.Reflex == e.reflex {
				return o, true
			}
		}
	}
	return modmsg.Offered{}, false
}
