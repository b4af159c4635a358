// Package loadout starts the modules that a headless player was asked to run, and taps keys for them. The commands
// "tickwire client" and "tickwire bots" share this package.
package loadout

import (
	"errors"
	"fmt"

	"github.com/tickwire/tickwire/scripting/frontend"
	"github.com/tickwire/tickwire/scripting/module"
)

// Loadout lists the modules that a headless player runs and the keys that it presses. Any
// number of players may share a Loadout.
type Loadout struct {
	Modules []*module.Module
	Choice  string   // one of the game's Reflex modules, or ""
	Presses []string // the paths of keys to tap once the modules run
}

// IsEmpty reports whether the loadout has no modules and no key presses.
func (l Loadout) IsEmpty() bool { return len(l.Modules)+len(l.Choice)+len(l.Presses) == 0 }

// Player holds one player's running modules, and the keys that are still to be tapped.
type Player struct {
	runner   *frontend.Runner
	headless *frontend.Headless
	choice   string
	presses  []string
}

// Start adds the loadout's modules to a runner. The keys are pressed on headless, which must
// be the runner's frontend.Host.
func (l Loadout) Start(runner *frontend.Runner, headless *frontend.Headless) (*Player, error) {
	for _, m := range l.Modules {
		if err := runner.Add(m, nil); err != nil {
			return nil, err
		}
	}
	if l.Choice != "" {
		if err := runner.ChooseOffered(l.Choice, nil); err != nil {
			return nil, err
		}
	}
	return &Player{runner, headless, l.Choice, l.Presses}, nil
}

// Advance taps the next key, once the game's modules and the player's have started. Call it once a tick.
func (p *Player) Advance() {
	if len(p.presses) > 0 && p.runner.Settled() {
		p.headless.Press(p.presses[0])
		p.headless.Release(p.presses[0])
		p.presses = p.presses[1:]
	}
}

// Failures returns an error for each module that was asked for but has been refused or has stopped.
func (p *Player) Failures() error {
	var errs []error
	for _, s := range p.runner.Statuses() {
		if (!s.FromGame || s.Name == p.choice) && (s.State == frontend.Refused || s.State == frontend.Stopped) {
			errs = append(errs, fmt.Errorf("module %q is %s: %s", s.Name, s.State, s.Reason))
		}
	}
	return errors.Join(errs...)
}
