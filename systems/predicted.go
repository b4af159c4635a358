package systems

// This file is the server's side of predicted rules: how they are declared, and what clients are told of them.
// A client runs them in a Prediction.

import (
	"iter"
	"slices"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/wire/ruleset"
)

// DeclarePredicted calls declare. The systems, commands and OnTouch handlers that it adds are predicted: they also
// run on each player's client, for the objects that the player owns. Its other handlers run only on the server.
func (r *Rules) DeclarePredicted(declare func() error) error {
	defer func(was bool) { r.predicting = was }(r.predicting)
	r.predicting = true
	return declare()
}

// ShareAssets sends clients these assets from the game's files, less the fields that an owner may not read, so that
// predicted Go rules can spawn them. An asset that the predicted set-up itself defines needs no sharing.
func (r *Rules) ShareAssets(names ...string) {
	mustNotBeFrozen(r.owner, "add a rule")
	r.needs.Assets = append(r.needs.Assets, names...)
	r.revision++
}

// SetNeeds is for package scripting. It says what its predicted rules need on a client.
func (r *Rules) SetNeeds(needs ruleset.Needs) { r.needs = needs }

// HasPredictedRules reports whether any of the running rules is predicted.
func (s *Simulation) HasPredictedRules() bool { return len(s.linked.predicted) > 0 }

// PredictedRules is for package netsync. It returns what clients must be told of the running rules.
func (s *Simulation) PredictedRules() (ruleset.Plan, ruleset.Needs) {
	plan := ruleset.Plan{Rules: s.linked.predicted, SinceTick: s.rateSince.Number, SinceSeconds: s.rateSince.Seconds}
	for _, sys := range s.linked.schedule {
		if sys.guard.predicted || sys.Name == movementName && !slices.Contains(s.linked.replaced, movementName) {
			plan.Schedule = append(plan.Schedule, sys.Name)
		}
	}
	needs := s.scripts.rules.needs
	needs.Assets = slices.Concat(needs.Assets, s.needs.Assets)
	return plan, needs
}

// appendPredicted appends the names of the predicted rules.
func (r *Rules) appendPredicted(names []string) []string {
	add := func(g *guard) {
		if g.predicted {
			names = append(names, g.name)
		}
	}
	for _, sys := range r.systems {
		add(&sys.guard)
	}
	for _, c := range r.definitions {
		add(c.guard)
	}
	for _, h := range r.onTouch {
		add(h.guard)
	}
	return names
}

// Predicts reports whether a predicted rule should act on e. On a server that holds for every entity, and on a
// client for the player and its objects.
func (s *Simulation) Predicts(e ecs.Entity) bool {
	return s.prediction == nil || s.prediction.player != ecs.None && s.OwnerOf(e) == s.prediction.player
}

// Predicted narrows a loop, such as a query's All, to the entities for which sim.Predicts holds.
func Predicted[Row any](sim *Simulation, all iter.Seq2[ecs.Entity, Row]) iter.Seq2[ecs.Entity, Row] {
	if sim.prediction == nil {
		return all
	}
	return func(yield func(ecs.Entity, Row) bool) {
		for e, row := range all {
			if sim.Predicts(e) && !yield(e, row) {
				return
			}
		}
	}
}
