package scripting

// This file is the side of predicted rules that runs on a client. The scripts come from a server, and are not
// trusted.

import (
	"cmp"
	"fmt"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/systems"
)

const (
	// frameBudget is how many instructions all the rules together may run between two calls of BeginFrame.
	frameBudget     = 5_000_000
	clientMemoryMiB = 64
)

// clientSide is what an Instance has in addition when it runs in a systems.Prediction.
type clientSide struct {
	prediction *systems.Prediction
	planned    []string        // the rules that the server predicts
	assets     map[string]bool // the assets whose values are known here
	left       int64           // the instructions that remain in this frame
	subjects   []ecs.Entity
}

// LoadPrediction is like Load, for a client. It runs only the entry points called predicted.lua, and defines no
// components: those that the scripts declare must be in the world already. planned names the rules that the server
// predicts. The limits of c count only as far as they are below a client's own.
func (p *Program) LoadPrediction(prediction *systems.Prediction, planned []string, c Config) (*Instance, error) {
	i, err := p.newClient(prediction, c)
	if err != nil {
		return nil, err
	}
	for _, declared := range i.components {
		if c, err := prediction.World().Component(declared.schema.Name()); err != nil || !sameFields(c.Schema(), declared.schema) {
			i.Close()
			return nil, fmt.Errorf("%s: component %s differs from the server's", declared.site, declared.schema.Name())
		}
	}
	i.client.planned = planned
	prediction.OnFrame(func() { i.client.left = frameBudget })
	prediction.BeginFrame()
	return i, nil
}

func (p *Program) newClient(prediction *systems.Prediction, c Config) (*Instance, error) {
	c.MemoryMiB = min(cmp.Or(c.MemoryMiB, clientMemoryMiB), clientMemoryMiB)
	i := &Instance{program: p, sim: &prediction.Simulation, client: &clientSide{prediction: prediction, left: defaultBudget}}
	i.room = &roomAPI{scripts: i, isPlayer: prediction.Builtins().Player.Has}
	return i, i.start(i.sim, c)
}

func sameFields(a, b *ecs.Schema) bool {
	return len(a.Fields()) == len(b.Fields()) && !slices.ContainsFunc(a.Fields(), func(f *ecs.Field) bool {
		other, err := b.Field(f.Name)
		return err != nil || other.Type() != f.Type() || !slices.Equal(other.Values, f.Values)
	})
}

// link adds a declaration if it is predicted. It passes over a mistake in a rule that the server has replaced, as
// the server does.
func (c *clientSide) link(d declaration, rules *systems.Rules) error {
	if !d.predicted {
		return nil
	}
	if err := rules.DeclarePredicted(func() error { return d.link(rules) }); err != nil && (d.title == "" || slices.Contains(c.planned, d.title)) {
		return d.site.locate(err)
	}
	return nil
}

// NoteAssets makes a client's scripts spawn only the assets that they name and that the world has now. The spawn of
// any other waits for the server, even if the world later learns the asset's name.
func (i *Instance) NoteAssets() {
	i.client.assets = map[string]bool{}
	needs := i.listNeeds()
	for _, asset := range i.sim.World().Assets() {
		i.client.assets[asset.Name()] = namesAsset(needs, asset.Name())
	}
}

// own returns the player and its objects, in a slice that is valid until the next call.
func (c *clientSide) own() []ecs.Entity {
	player := c.prediction.Player()
	if player == ecs.None {
		return nil
	}
	c.subjects = slices.DeleteFunc(c.prediction.AppendOwned(c.subjects[:0], player), func(e ecs.Entity) bool { return e == player })
	c.subjects = append(c.subjects, player)
	return c.subjects
}

// withoutRoom replaces the members that need a room, which a client lacks. Those that only have an effect do
// nothing, since the server runs the same rule.
func (r *roomAPI) withoutRoom(lists ...[]api.Member) {
	for _, members := range lists {
		for n := range members {
			switch m := &members[n]; m.Name {
			case "Name", "Kind", "Options", "GetAccount", "Notify", "NotifyOne", "Owned":
			case "Create":
				m.Run = func(L *lua.LState) int { return api.Result(L, lua.LString("")) }
			case "GetAll":
				m.Run = r.knownPlayers
			case "GetPing":
				m.Run = func(L *lua.LState) int { return api.Result(L, lua.LNumber(0)) }
			default:
				m.Run = func(*lua.LState) int { return 0 }
			}
		}
	}
}

func (r *roomAPI) knownPlayers(L *lua.LState) int {
	players := ecs.NewQuery1[components.Player](r.scripts.sim.World()).AppendEntities(nil)
	slices.Sort(players)
	return api.Result(L, r.scripts.world.Sequence(L, players))
}
