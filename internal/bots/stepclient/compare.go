package stepclient

import (
	"errors"
	"fmt"
	"math"
	"reflect"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/netsync/replica"
	"github.com/tickwire/tickwire/systems"
	"github.com/tickwire/tickwire/systems/visibility"
)

// Compare returns the first difference between a replica and what a player may see of a room: extra data in the
// replica counts as well as missing data. Floats may be off by half their precision.
func Compare(room *systems.Room, player ecs.Entity, r *replica.Replica) error {
	c := comparison{room.World(), room.Views().Of(player), r}
	if c.view == nil {
		return fmt.Errorf("entity %d is not a player", player)
	}
	seen := 0
	for _, e := range c.server.Query(ecs.Filter{}).AppendEntities(nil) {
		if !c.view.Sees(e) {
			continue
		}
		seen++
		if err := c.entity(e); err != nil {
			return fmt.Errorf("tick %d, entity %d: %w", room.Now().Number, e, err)
		}
	}
	if held := r.World().Len(); held != seen {
		return fmt.Errorf("tick %d: the replica holds %d entities, and the player sees %d", room.Now().Number, held, seen)
	}
	return nil
}

type comparison struct {
	server  *ecs.World
	view    *visibility.View
	replica *replica.Replica
}

func (c comparison) entity(e ecs.Entity) error {
	client := c.replica.World()
	want, _ := c.server.Locate(e)
	got, _ := client.Locate(e)
	switch {
	case got == nil:
		return errors.New("it is missing from the replica")
	case got.Store().Name() != want.Store().Name() || client.AssetOf(e).Name() != c.view.AssetOf(e).Name():
		return fmt.Errorf("the replica has it from asset %q in store %q", client.AssetOf(e).Name(), got.Store().Name())
	case len(got.Components()) != len(want.Components()):
		return fmt.Errorf("it has %d components, and %d in the replica", len(want.Components()), len(got.Components()))
	}
	for _, component := range want.Components() {
		twin, err := client.Component(component.Name())
		if err != nil || !got.Has(twin) {
			return fmt.Errorf("its %s is missing from the replica", component.Name())
		}
		for _, f := range component.Schema().Fields() {
			if err := c.field(e, c.server.Peek(e, component), f, twin); err != nil {
				return fmt.Errorf("%s.%s %w", component.Name(), f.Name, err)
			}
		}
	}
	return nil
}

func (c comparison) field(e ecs.Entity, truth ecs.Record, f *ecs.Field, twin *ecs.Component) error {
	twinField, err := twin.Schema().Field(f.Name)
	if err != nil {
		return err
	}
	readable := c.view.Access(e).Reads(f.Send)
	if sent := c.replica.Sent(e, twin, twinField); sent != readable {
		return fmt.Errorf("is readable: %v, but was sent: %v", readable, sent)
	}
	want, got := truth.Get(f), c.replica.World().Get(e, twin).Get(twinField)
	if !readable {
		want = twin.Schema().New().Get(twinField)
	}
	if !c.same(want, got, f.Precision) {
		return fmt.Errorf("is %v, and %v in the replica", want, got)
	}
	return nil
}

func (c comparison) same(want, got any, precision float64) bool {
	switch want := want.(type) {
	case ecs.Entity:
		if !c.view.Sees(want) {
			want = ecs.None
		}
		return got == want
	case float32:
		return near(float64(want), float64(got.(float32)), precision, 0x1p-23)
	case float64:
		return near(want, got.(float64), precision, 0x1p-50)
	}
	wants, gots := reflect.ValueOf(want), reflect.ValueOf(got)
	if wants.Kind() != reflect.Slice {
		return want == got
	}
	for i := range wants.Len() {
		if i >= gots.Len() || !c.same(wants.Index(i).Interface(), gots.Index(i).Interface(), precision) {
			return false
		}
	}
	return wants.Len() == gots.Len()
}

// near reports whether two floats differ by at most half the precision, plus the rounding of their
// type.
func near(want, got, precision, epsilon float64) bool {
	if precision == 0 || math.IsInf(want, 0) || math.IsNaN(want) {
		return math.Float64bits(want) == math.Float64bits(got) || math.IsNaN(want) && math.IsNaN(got)
	}
	return math.Abs(want-got) <= precision/2+epsilon*(math.Abs(want)+precision)
}
