package benchmarks

import (
	"fmt"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/bots/stepclient"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/internal/wire/modmsg"
	"github.com/tickwire/tickwire/scripting/backend"
	"github.com/tickwire/tickwire/scripting/module"
)

// witness follows the example's server.lua. Its OnTick comes after the example's, so it
// counts the ticks in which that has run to its end. It answers every table with the count.
const witness = `
local finished = 0
Scheduler:OnTick(function() finished = finished + 1 end)
Network:OnTableReceived(function() Network:SendTable({ finished = finished, tick = Time.Tick }) end)
`

// hogScripts are shared out evenly. A bomb passes the limit on memory, and is stopped.
var hogScripts = []struct {
	source string
	isBomb bool
}{
	{`while true do end`, false},
	{`Scheduler:OnTick(function() while true do pcall(function() while true do end end) end end)`, false},
	{`Scheduler:OnTick(function() while true do Agents:GetAll() end end)`, false},
	{`Scheduler:OnTick(function() while true do ("a"):rep(40):find(("a*"):rep(20) .. "b") end end)`, false},
	// This one stays just within its budget, and so shares the front of the line.
	{`Scheduler:OnTick(function() while CpuLimit.RemainingCpuCycles > 200 do local garbage = { {}, {} } end end)`, false},
	{`local text = "x" while true do text = text .. text end`, true},
	{`local kept = {} while true do kept[#kept + 1] = {} end`, true},
	{`local kept, n = {}, 0 Scheduler:OnTick(function() while true do n = n + 1 kept["key" .. n] = n end end)`, true},
	{`local f Scheduler:OnTick(function() while true do local g = f f = function() return g end end end)`, true},
	{`local kept = {} Scheduler:OnTick(function() kept[#kept + 1] = ("x"):rep(200000) .. #kept end)`, true},
}

// A siege is examples/arena with players who run its aim helper, and hogs who run hogScripts.
type siege struct {
	*clientGroup
	tb    testing.TB
	pool  *backend.Pool
	pause func() // between two ticks

	aimers []*aimer
	hogs   []*hog
}

type aimer struct {
	*stepclient.Peer
	counts  []count // the witness's answers
	targets int     // how often the helper has chosen one
}

type count struct{ finished, tick float64 }

type hog struct {
	*stepclient.Peer
	source  string
	isBomb  bool
	uploads uint32
}

func newSiege(tb testing.TB, aimers, hogs int, clock func() time.Time, pause func()) *siege {
	game, err := tickwire.Load("../examples/arena")
	testkit.NoError(tb, err)
	helper, err := module.Load("../examples/arena/modules/aim-helper")
	testkit.NoError(tb, err)
	room, err := game.NewRoom(tickwire.RoomConfig{Seed: 1})
	testkit.NoError(tb, err)
	tb.Cleanup(room.Release)
	s := &siege{clientGroup: newClientGroup(room, wire.Limits{}), tb: tb, pool: backend.NewPool(0), pause: pause}
	backend.New(room, s.replicator.OpenMail(), backend.Config{Uploads: backend.Uploads(game.Settings.Uploads), Pool: s.pool, Clock: clock})
	testkit.NoError(tb, s.join(hogs+aimers, room.Tick))
	for i, p := range s.peers[:hogs] {
		script := hogScripts[i%len(hogScripts)]
		s.hogs = append(s.hogs, &hog{Peer: p, source: script.source, isBomb: script.isBomb})
		s.upload(s.hogs[i])
	}
	for _, p := range s.peers[hogs:] {
		s.aimers = append(s.aimers, &aimer{Peer: p})
		s.tell(p, modmsg.Start{Instance: 1, Name: helper.Name, Source: helper.Server + witness, Config: helper.DefaultConfig()})
	}
	return s
}

func (s *siege) tell(p *stepclient.Peer, m modmsg.Message) {
	testkit.NoError(s.tb, p.Tell(modmsg.Encode(m)))
}

func (s *siege) upload(h *hog) {
	h.uploads++
	s.tell(h.Peer, modmsg.Start{Instance: h.uploads, Name: "Hog", Source: h.source})
}

// tick returns the time of the room's tick. The clients' work follows it.
func (s *siege) tick() time.Duration {
	s.pause()
	start := time.Now()
	err := s.room.Tick()
	took := time.Since(start)
	testkit.NoError(s.tb, err)
	testkit.NoError(s.tb, s.sync())
	for i, a := range s.aimers {
		s.read(a.Peer, func(m modmsg.Message) { testkit.NoError(s.tb, a.hear(m)) })
		s.walk(a.Peer, uint64(i))
	}
	for _, h := range s.hogs {
		s.read(h.Peer, func(m modmsg.Message) {
			switch m.(type) {
			case modmsg.Stopped, modmsg.Refused:
				s.upload(h) // the server holds it until the next is allowed
			}
		})
	}
	return took
}

// walk turns each player once a second, so that they keep meeting.
func (s *siege) walk(p *stepclient.Peer, i uint64) {
	if (s.room.Now().Number+i)%uint64(s.room.Config().TickRate) == 0 {
		way := compass[s.room.Rand().IntN(len(compass))]
		s.tell(p, modmsg.Input{MoveX: float64(way[0]), MoveY: float64(way[1])})
	}
}

func (s *siege) read(p *stepclient.Peer, hear func(modmsg.Message)) {
	if p.Closed != nil {
		s.tb.Fatalf("a player was dropped: %s", p.Closed.Reason)
	}
	for _, raw := range p.Messages {
		m, err := modmsg.ParseDown(raw.Topic, raw.Data)
		testkit.NoError(s.tb, err)
		hear(m)
	}
	p.Messages = p.Messages[:0]
}

func (a *aimer) hear(m modmsg.Message) error {
	switch m := m.(type) {
	case modmsg.Offer, modmsg.Started:
	case modmsg.Table:
		fields, _ := m.Data.(map[string]any)
		if finished, isCount := fields["finished"].(float64); isCount {
			a.counts = append(a.counts, count{finished, fields["tick"].(float64)})
		} else if fields["target"] != nil {
			a.targets++
		}
	default: // an error, a suspension or the end
		return fmt.Errorf("an aim helper's player was told %+v", m)
	}
	return nil
}

// poll switches every helper on, and ticks until every witness has answered.
func (s *siege) poll() {
	answers := len(s.aimers[0].counts) + 1
	for _, a := range s.aimers {
		s.tell(a.Peer, modmsg.Table{Instance: 1, Data: map[string]any{"enabled": true}})
	}
	limit := s.room.Now().Number + 300
	for _, a := range s.aimers {
		for len(a.counts) < answers {
			if s.tick(); s.room.Now().Number > limit {
				s.tb.Fatal("an aim helper does not answer")
			}
		}
	}
}

// shares calls run between two polls. It returns the share of ticks in which each helper
// has run to its end, once it has checked that the siege was a real one.
func (s *siege) shares(run func()) (shares []float64) {
	s.poll()
	run()
	s.poll()
	targets := 0
	for _, a := range s.aimers {
		from, to := a.counts[len(a.counts)-2], a.counts[len(a.counts)-1]
		shares, targets = append(shares, (to.finished-from.finished)/(to.tick-from.tick)), targets+a.targets
	}
	if targets < len(s.aimers) || s.pool.Instances() < len(s.aimers)+len(s.hogs)/2 {
		s.tb.Errorf("the helpers chose %d targets, and %d scripts are running", targets, s.pool.Instances())
	}
	for _, h := range s.hogs {
		if stopped := h.uploads > 1; stopped != h.isBomb {
			s.tb.Errorf("%s was uploaded %d times", h.source, h.uploads)
		}
	}
	testkit.NoError(s.tb, s.check())
	return shares
}
