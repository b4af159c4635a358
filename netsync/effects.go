package netsync

import (
	"slices"
	"time"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/systems"
)

const (
	// maxEffects bounds the effects that one frame reports. Past it, the oldest are left out.
	maxEffects = 4096
	// mistakeInterval is the least room time between two lines in the log about one client's mistakes.
	mistakeInterval = 5 * time.Second
	// maxReportedCorrections bounds what one report adds to the counts.
	maxReportedCorrections = 1000
)

// predictions is what a session keeps about the predictions of its client.
type predictions struct {
	effects     []wire.Effect // those that no frame has carried yet, each with its tick as its Age
	unacked     []wire.Effect // the spawns that frames have carried, likewise, until the client acknowledges their ticks
	corrections uint64        // as the client reports them
	logMistakes uint64        // the tick from which the next mistake may be logged
}

// noteEffects keeps a tick's effects for the client's next frame. That frame has first notifications ahead of the
// tick's. If first is negative, the tick's notifications are dropped.
func (p *predictions) noteEffects(effects []systems.Effect, tick uint64, first int) {
	for _, e := range effects {
		if e.Spawned != ecs.None || first >= 0 {
			p.effects = append(p.effects, wire.Effect{
				Rule: e.Rule, Age: tick, Command: e.Command, By: e.By, Spawned: e.Spawned, Notification: uint64(first + e.Notification),
			})
		}
	}
	p.effects = newest(p.effects)
}

func newest(effects []wire.Effect) []wire.Effect { return effects[max(len(effects)-maxEffects, 0):] }

// forgetEffects drops the effects up to a tick that the client has acknowledged.
func (p *predictions) forgetEffects(acked uint64) {
	for len(p.unacked) > 0 && p.unacked[0].Age <= acked {
		p.unacked = p.unacked[1:]
	}
}

// takeEffects returns the effects for a frame of this tick, which holds this many notifications.
func (s *session) takeEffects(tick uint64, notifications int) []wire.Effect {
	effects := s.effects
	if s.effects = nil; !s.link.predicts {
		return nil
	}
	if s.keyframeAt == tick { // Earlier frames may have been lost with a connection.
		effects, s.unacked = newest(append(s.unacked, effects...)), nil
	}
	for i, e := range effects {
		if e.Spawned != ecs.None {
			s.unacked = append(s.unacked, e)
		}
		effects[i].Age = tick - e.Age
	}
	s.unacked = newest(s.unacked)
	return slices.DeleteFunc(effects, func(e wire.Effect) bool { return e.Spawned == ecs.None && e.Notification >= uint64(notifications) })
}

// takeCorrections counts the corrections that a client reports, and logs its mistake if that is wanted.
func (t *intake) takeCorrections(s *session, report wire.Corrections) {
	count := min(report.Count, maxReportedCorrections)
	if count == 0 {
		return
	}
	s.corrections += count
	t.config.Stats.Corrections.Add(count)
	if now := t.tick(); t.config.LogMistakes && now >= s.logMistakes {
		s.logMistakes = now + uint64(mistakeInterval/t.duration(1))
		t.log(s, "a client has predicted wrongly", "mistake", report.Mistake, "corrections", s.corrections)
	}
}
