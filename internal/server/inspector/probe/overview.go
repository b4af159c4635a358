package probe

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tickwire/tickwire/ecs"
)

// Overview is a room at a glance.
type Overview struct {
	Tick        uint64   `json:"tick"`
	TickRate    int      `json:"tickRate"`
	Entities    int      `json:"entities"`
	Stores      []Store  `json:"stores"` // only the stores that have entities
	Players     []Player `json:"players"`
	Faults      int      `json:"errors"`
	SwitchedOff []string `json:"switchedOff"` // the rules that overruns have stopped
	Version     string   `json:"version"`     // changes whenever the result of Probe.Rules may have changed
	Run         string   `json:"run"`         // changes when the room starts again, after which an id may mean another entity
}

// Store is a store and its size.
type Store struct {
	Name     string `json:"name"`
	Entities int    `json:"entities"`
}

// Player is a player and its present connection.
type Player struct {
	ID            ecs.Entity `json:"id"`
	Name          string     `json:"name"`
	Identity      string     `json:"identity"`
	Connected     bool       `json:"connected"`
	Behind        bool       `json:"behind"`
	LagMS         int64      `json:"lagMs"`
	RoundTripMS   int64      `json:"roundTripMs"`
	LateInputs    uint64     `json:"lateInputs"`
	Corrections   uint64     `json:"corrections"`
	BytesSent     uint64     `json:"bytesSent"`
	BytesReceived uint64     `json:"bytesReceived"`
}

// Overview returns a summary of the room. Its cost grows with the tables and players, but not with the
// entities. It also keeps the measurements going, so that tick times and traffic are current when the operator
// opens them.
func (p *Probe) Overview() Overview {
	p.look().addReading(p.read())
	world := p.room.World()
	return Overview{
		Tick: p.room.Now().Number, TickRate: p.room.Config().TickRate, Entities: world.Len(),
		Stores: p.stores(), Players: p.players(), Faults: len(p.faults),
		SwitchedOff: append([]string{}, p.room.Faults().SwitchedOff()...),
		Version:     fmt.Sprint(world.SchemaVersion(), ".", p.room.RulesVersion()),
		Run:         p.run,
	}
}

func (p *Probe) stores() []Store {
	sizes := map[string]int{}
	for table := range p.room.World().Query(ecs.Filter{}).Tables() {
		sizes[table.Store().Name()] += table.Len()
	}
	stores := []Store{}
	for _, name := range slices.Sorted(maps.Keys(sizes)) {
		stores = append(stores, Store{name, sizes[name]})
	}
	return stores
}

func (p *Probe) players() []Player {
	players := []Player{}
	for _, id := range p.room.Players() {
		c, isConnected := p.replicator.Sessions.Connection(id)
		player := Player{
			ID: id, Connected: isConnected, Behind: c.Behind, LagMS: c.Lag.Milliseconds(),
			RoundTripMS: c.RoundTrip.Milliseconds(), LateInputs: c.LateInputs, Corrections: c.Corrections,
			BytesSent: c.BytesSent, BytesReceived: c.BytesReceived,
		}
		if component := p.room.Builtins().Player.Get(id); component != nil {
			player.Name, player.Identity = component.Name, component.Identity
		}
		players = append(players, player)
	}
	return players
}

func (p *Probe) nameOf(player ecs.Entity) string {
	if component := p.room.Builtins().Player.Get(player); component != nil {
		return component.Name
	}
	return ""
}
