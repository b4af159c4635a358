package netsync

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/encoding/payload"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/systems"
)

// PredictedRules returns all that clients are sent of a room's rules, or nil if none of them is predicted. It fails
// if that is too large to send.
func PredictedRules(room *systems.Room) (*wire.Rules, error) {
	if !room.HasPredictedRules() {
		return nil, nil
	}
	plan, needs := room.PredictedRules()
	rules := &wire.Rules{Plan: plan, Code: needs.Code, Plane: int(room.Config().Plane), Defaults: wire.Values{}}
	isNamed := func(words []string) func(string) bool {
		sorted := slices.Sorted(slices.Values(words))
		return func(name string) bool {
			_, found := slices.BinarySearch(sorted, name)
			return found
		}
	}
	namesAsset, namesComponent := isNamed(needs.Assets), isNamed(needs.Components)
	for _, t := range room.World().Assets() {
		if namesAsset(t.Name()) {
			asset := wire.Asset{Name: t.Name(), Store: t.Store().Name(), Values: wire.Values{}}
			for _, c := range t.Components() {
				asset.Values[c.Name()] = ownersFields(t.Get(c))
			}
			rules.Assets = append(rules.Assets, asset)
		}
	}
	for _, c := range room.World().Components() {
		if namesComponent(c.Name()) && slices.ContainsFunc(c.Schema().Fields(), hasReadableDefault) {
			rules.Defaults[c.Name()] = ownersFields(c.Schema().New())
		}
	}
	if len(rules.Append(nil)) > wire.MaxRulesBytes {
		return nil, fmt.Errorf("the predicted scripts and the assets that they name have more than %d MiB", wire.MaxRulesBytes>>20)
	}
	return rules, nil
}

func hasReadableDefault(f *ecs.Field) bool { return f.Default != nil && f.Send != ecs.SendNever }

// ownersFields returns the fields that an object's owner may read. It leaves out references, which could reveal a
// hidden entity.
func ownersFields(record ecs.Record) ecs.Fields {
	fields := ecs.Fields{}
	for _, f := range record.Schema().Fields() {
		if f.Send != ecs.SendNever && f.Kind != ecs.Ref {
			fields[f.Name], _ = payload.CopyOfAnySize(record.Get(f)) // It takes every type that a field can have.
		}
	}
	return fields
}

// rulesFrame keeps the frame of a room's predicted rules up to date.
type rulesFrame struct {
	frame    []byte    // nil until the room has had predicted rules
	edition  uint64    // counts the changes of frame
	versions [3]uint64 // of the room's rules, components and assets when frame was made
}

// followRules gives the clients that predict a keyframe when the predicted rules have changed.
func (out *Sender) followRules() {
	if !out.rules.follow(out.environment) {
		return
	}
	for _, s := range out.sessions.list {
		if s.link != nil && s.link.predicts {
			s.viewer = nil
		}
	}
}

// follow reports whether the frame has changed.
func (r *rulesFrame) follow(env *environment) bool {
	room := env.room
	versions := [3]uint64{room.RulesVersion(), room.World().SchemaVersion(), room.World().AssetVersion()}
	if versions == r.versions || r.frame == nil && !room.HasPredictedRules() {
		return false
	}
	r.versions = versions
	rules, err := PredictedRules(room)
	if err != nil {
		env.config.Logger.Error("clients cannot predict", "error", err.Error())
	}
	frame := rules.Append(nil)
	if bytes.Equal(frame, r.frame) {
		return false
	}
	r.frame = frame
	r.edition++
	return true
}

// sendTo queues the frame, unless the link has it already or its client does not predict. A keyframe must follow.
func (r *rulesFrame) sendTo(link *Link) {
	if link.predicts && link.rulesEdition != r.edition {
		link.rulesEdition = r.edition
		link.hold(r.frame)
	}
}
