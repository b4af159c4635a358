package backend_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/internal/bots/stepclient"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/race"
	"github.com/tickwire/tickwire/internal/testkit/testroom"
	"github.com/tickwire/tickwire/internal/wire/modmsg"
	"github.com/tickwire/tickwire/netsync"
	"github.com/tickwire/tickwire/scripting/backend"
	"github.com/tickwire/tickwire/systems"
)

func TestAScriptIsSuspendedAndGoesOn(t *testing.T) {
	serve(t, anything, func(s *server) {
		p := s.join("ann")
		p.run(`Scheduler:OnTick(function()
			local from = Time.Tick
			for i = 1, 70000 do end
			Network:SendTable({ Time.Tick - from })
		end)`)
		s.Step(8)
		testkit.Equal(s.T, fmt.Sprint(take[modmsg.Table](p)), "[{1 [3]} {1 [3]}]")
		testkit.Equal(s.T, s.pool.Suspensions(), 6)
		testkit.Contains(s.T, p.console(), "20000 instructions", "suspended")
	})
}

func TestAnEndlessTopLevelActsAndCanBeReplaced(t *testing.T) {
	serve(t, anything, func(s *server) {
		p := s.join("ann")
		p.upload(`Network:SendTable({ 1 })  while true do end`)
		s.Step(3)
		testkit.Equal(s.T, len(take[modmsg.Table](p)), 1)
		s.Step(second + 1)
		testkit.Contains(s.T, p.console(), modmsg.StallNotice)
		testkit.Contains(s.T, p.try(ticker("next")), "a later upload took its place")
		s.Step(second)
		testkit.Equal(s.T, p.lastTick(), "next")
	})
}

// rationed returns a config whose clock ends the scripts' half of a tick after so many turns.
func rationed(turns *int) backend.Config {
	var now time.Time
	return backend.Config{Uploads: backend.Any, Clock: func() time.Time {
		now = now.Add(time.Second/(2*second)/time.Duration(*turns) + 1)
		return now
	}}
}

// turnsIn counts the ticks in which each player's script has run.
func (s *server) turnsIn(ticks int) (counts []int) {
	for _, p := range s.players {
		p.heard = nil
	}
	s.Step(ticks)
	for _, p := range s.players {
		counts = append(counts, len(take[modmsg.Table](p)))
	}
	return counts
}

func TestScriptsThatFinishComeFirstAndNoneStarves(t *testing.T) {
	const (
		quick   = `Scheduler:OnTick(function() Network:SendTable({}) end)`
		endless = `Scheduler:OnTick(function()
			local last
			while true do if Time.Tick ~= last then last = Time.Tick  Network:SendTable({}) end end
		end)`
	)
	turns := 100
	serve(t, rationed(&turns), func(s *server) {
		for i, source := range []string{endless, endless, quick, endless, quick, quick, endless, quick} {
			s.join(fmt.Sprint(i)).run(source)
		}
		testkit.Equal(s.T, slices.Min(s.turnsIn(12)), 12)
		turns = 6
		testkit.Equal(s.T, fmt.Sprint(s.turnsIn(12)), "[6 6 12 6 12 12 6 12]")
		turns = 2
		testkit.Equal(s.T, fmt.Sprint(s.turnsIn(12)), "[3 3 6 3 6 6 3 6]")
	})
}

func TestAScriptPastItsMemoryIsStoppedAlone(t *testing.T) {
	serve(t, anything, func(s *server) {
		ann, bob := s.join("ann"), s.join("bob")
		bob.run(ticker("alive"))
		ann.run(`local kept = {}  AgentInput:SetMoveDirection(1, 0)
			Scheduler:OnTick(function() pcall(function() kept[#kept + 1] = ("x"):rep(200000) .. #kept end) end)`)
		s.Step(second)
		testkit.Contains(s.T, take[modmsg.Stopped](ann)[0].Reason, "not enough memory")
		testkit.Equal(s.T, ann.input(), components.AgentInput{})
		testkit.Equal(s.T, s.pool.Instances(), 1)
		testkit.Equal(s.T, bob.lastTick(), "alive")
	})
}

func TestUploadsPastTheServersMemoryAreRefused(t *testing.T) {
	serve(t, backend.Config{Uploads: backend.Any, Pool: backend.NewPool(4)}, func(s *server) {
		ann, bob, eve := s.join("ann"), s.join("bob"), s.join("eve")
		ann.run(echo)
		testkit.Contains(s.T, bob.try("!"), "server.lua:1")
		bob.run(echo)
		testkit.Contains(s.T, eve.try(echo), "no memory left")
		ann.tell(modmsg.Stop{})
		eve.run(echo)
	})
}

func TestARoomWithoutScriptsAllocatesNothing(t *testing.T) {
	if race.Enabled {
		t.Skip("the race detector allocates")
	}
	room := systems.NewRoom(systems.Config{})
	replicator := netsync.New(room, netsync.Config{})
	backend.New(room, replicator.OpenMail(), backend.Config{})
	s := &server{Room: &testroom.Room{Room: room, T: t}}
	testkit.NoError(t, room.Start())
	p := stepclient.Join(replicator, netsync.Request{Name: "ann"})
	tick := func() {
		testkit.NoError(t, room.Tick())
		testkit.NoError(t, p.Sync())
	}
	tick()
	agent := s.Spawn(components.NetComponent{}, components.Agent{}, components.Owner{Player: p.Player()})
	testkit.NoError(t, p.Tell(modmsg.Encode(modmsg.Input{MoveX: 1})))
	for range 100 {
		tick()
	}
	testkit.Equal(t, room.Builtins().AgentInput.Get(agent).MoveX, 1)
	testkit.Equal(t, testing.AllocsPerRun(100, tick), 0)
}

func TestAFullMailboxLosesNoAnswer(t *testing.T) {
	serve(t, anything, func(s *server) {
		p := s.join("ann")
		p.run(`local n, text = 0, ("x"):rep(15000)
			Scheduler:OnTick(function() if pcall(Network.SendTable, Network, { n + 1, text }) then n = n + 1 end end)`)
		p.deaf = true
		s.Step(8 * second)
		for _, source := range []string{"!", `local t = {}  Scheduler:OnTick(function() t[#t + 1] = ("x"):rep(500000) .. #t end)`} {
			p.upload(source)
			s.Step(second + 1)
		}
		p.deaf = false
		s.Step(3)

		tables := take[modmsg.Table](p)
		for i, m := range tables {
			testkit.Equal(s.T, m.Data.([]any)[0].(float64), float64(i+1))
		}
		if len(tables) > 150 {
			s.T.Errorf("%d tables were kept for a client that read nothing", len(tables))
		}
		var order []string
		for _, m := range p.heard {
			order = append(order, strings.TrimPrefix(fmt.Sprintf("%T", m), "modmsg."))
		}
		testkit.Equal(s.T, fmt.Sprint(order), "[Offer Refused Started Stopped]")
	})
}

func TestAClientThatUploadsAndNeverListensIsKicked(t *testing.T) {
	serve(t, anything, func(s *server) {
		p := s.join("ann")
		p.run(`Scheduler:OnTick(function() Network:SendTable({ ("x"):rep(15000) }) end)`)
		p.deaf = true
		s.Step(8 * second)
		for range 1100 {
			p.upload(echo)
		}
		s.Step(1)
		p.deaf = false
		p.read()
		testkit.Contains(s.T, p.Closed.Reason, "does not take its modules' messages")
	})
}
