// Package loadout starts the modules that a headless player was asked to run, and
// taps keys for them. The commands client and bots share it.
package loadout

import (
	"errors"
	"fmt"

	"github.com/tickwire/tickwire/scripting/frontend"
	"github.com/tickwire/tickwire/scripting/module"
)

// Loadout is what a player brings. Any number of players may share one.
type Loadout struct {
	Modules []*module.Module
	Choice  string   // one of the game's Reflex modules, or ""
	Presses []string // the paths of keys to tap once the modules run
}

// IsEmpty reports whether it asks for nothing.
func (l Loadout) IsEmpty() bool { return len(l.Modules)+len(l.Choice)+len(l.Presses) == 0 }

// Player is one player's progress with a loadout.
type Player struct {
	runner  *frontend.Runner
	host    *frontend.Headless
	choice  string
	presses []string
}

// Start adds the modules to a runner, whose host is given too.
func (l Loadout) Start(runner *frontend.Runner, host *frontend.Headless) (*Player, error) {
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
	return &Player{runner, host, l.Choice, l.Presses}, nil
}

// Advance taps the next key, once the game's modules and the player's have started. Call it once a tick.
func (p *Player) Advance() {
	if len(p.presses) > 0 && p.runner.Settled() {
		p.host.Press(p.presses[0])
		p.host.Release(p.presses[0])
		p.presses = p.presses[1:]
	}
}

// Failures names the modules that were asked for and do not run.
func (p *Player) Failures() error {
	var errs []error
	for _, s := range p.runner.Statuses() {
		if (!s.FromGame || s.Name == p.choice) && (s.State == frontend.Refused || s.State == frontend.Stopped) {
			errs = append(errs, fmt.Errorf("module %q is %s: %s", s.Name, s.State, s.Reason))
		}
	}
	return errors.Join(errs...)
}
