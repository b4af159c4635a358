package components_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
)

// Games and clients are written against these names, types and audiences.
func TestBuiltinsKeepTheirFields(t *testing.T) {
	want := map[string]string{
		"NetComponent": "to enum[all owner team], always bool",
		"Position":     "x float, y float, z float",
		"Velocity":     "x float, y float, z float",
		"Player":       "name string, connected bool, identity string never",
		"Owner":        "player entity",
		"Team":         "id int",
		"Parent":       "entity entity",
		"Sight":        "radius float",
		"Health":       "current int, max int",
		"Shape": "kind enum[circle box sprite path], size float, color string, rotation float, layer int, " +
			"label string, image string, points float[], smooth float",
		"Agent":      "name string",
		"AgentInput": "moveX float owner, moveY float owner, pitch float owner, yaw float owner, buttons int owner, pressed int owner",
		"Aim":        "active bool owner, x float owner, y float owner, z float owner, target entity owner",
	}
	w := ecs.NewWorld(ecs.Config{})
	components.Register(w)
	for name, fields := range want {
		c, err := w.Component(name)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, f := range c.Schema().Fields() {
			text := f.Name + " " + f.Type()
			if f.Kind == ecs.Enum {
				text += fmt.Sprint(f.Values)
			}
			if f.Send != ecs.SendAll {
				text += " " + f.Send.String()
			}
			got = append(got, text)
			if (name == "Position" || name == "Velocity") && f.Precision != 0.01 {
				t.Errorf("%s.%s has precision %v", name, f.Name, f.Precision)
			}
		}
		if strings.Join(got, ", ") != fields {
			t.Errorf("%s has %q, want %s", name, got, fields)
		}
	}
}

func TestBuiltinDefaults(t *testing.T) {
	if health := ecs.Default[components.Health](); health.Current != 100 || health.Max != 100 {
		t.Errorf("got %+v", health)
	}
	if shape := ecs.Default[components.Shape](); shape.Kind != components.Circle || shape.Size != 1 || shape.Smooth >= 0 {
		t.Errorf("got %+v", shape)
	}
}

func TestAgentBringsInputAndAim(t *testing.T) {
	w := ecs.NewWorld(ecs.Config{})
	builtins := components.Register(w)
	e, err := w.Spawn(nil, components.Agent{})
	if err != nil || !builtins.AgentInput.Has(e) || !builtins.Aim.Has(e) {
		t.Errorf("AgentInput %v, Aim %v, %v", builtins.AgentInput.Has(e), builtins.Aim.Has(e), err)
	}
}
