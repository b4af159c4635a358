package backend_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/wire/modmsg"
	"github.com/tickwire/tickwire/scripting/backend"
	"github.com/tickwire/tickwire/scripting/module"
)

const echo = `Network:OnTableReceived(function(t) Network:SendTable(t) end)`

func ticker(text string) string {
	return fmt.Sprintf(`Scheduler:OnTick(function() print(%q) end)`, text)
}

// lastTick returns what a player's script prints in one more tick.
func (p *player) lastTick() string {
	p.console()
	p.server.Step(1)
	return p.console()
}

func TestUploadsFollowThePolicy(t *testing.T) {
	const listed = "print(1)\nprint(2)\n"
	modules := []*module.Module{newModule(t, "Listed", listed, nil)}
	serve(t, backend.Config{Modules: modules}, func(s *server) {
		p := s.join("ann")
		p.run(listed)
		p.run("\uFEFFprint(1)\r\nprint(2)\r\n")
		testkit.Contains(s.T, p.try(listed+" "), "only the server.lua of the game's own modules")
	})
	serve(t, backend.Config{Modules: modules, Uploads: backend.Off}, func(s *server) {
		testkit.Contains(s.T, s.join("ann").try(listed), `"off"`)
	})
}

func TestAListedScriptGetsOnlyTheSettingsThatItsModuleAllows(t *testing.T) {
	const source = "print(Config.Range, Config.Auto, Config.Extra)"
	m, err := module.LoadFS(fstest.MapFS{
		"module.json":        {Data: []byte(`{"Name": "Listed", "IsReflex": true}`)},
		"config.json":        {Data: []byte(`[{"key": "Range", "type": "number", "value": 5, "min": 1, "max": 9}, {"key": "Auto", "type": "bool", "value": true}]`)},
		"scripts/main.lua":   {},
		"scripts/server.lua": {Data: []byte(source)},
	}, "listed")
	if err != nil {
		t.Fatal(err)
	}
	serve(t, backend.Config{Modules: []*module.Module{m}}, func(s *server) {
		p := s.join("ann")
		p.tell(modmsg.Start{Instance: 1, Name: "Copy", Source: source, Config: map[string]any{"Range": 1000.0, "Extra": 1.0}})
		s.Step(second + 1)
		testkit.Contains(s.T, p.console(), "9 true nil")
		p.tell(modmsg.Start{Instance: 2, Name: "Copy", Source: source, Config: map[string]any{"Range": true}})
		s.Step(second + 1)
		testkit.Contains(s.T, take[modmsg.Refused](p)[0].Reason, "Range")
	})
}

func TestACachedScriptIsStillRefusedWhereItIsNotListed(t *testing.T) {
	serve(t, anything, func(s *server) {
		p := s.join("ann")
		p.run(echo)
		backend.New(s.Room.Room, s.replicator.OpenMail(), backend.Config{Pool: s.pool})
		testkit.Contains(s.T, s.join("bob").try(echo), "only the server.lua of the game's own modules")
	})
}

func TestASourceHasAtMost256KiB(t *testing.T) {
	serve(t, anything, func(s *server) {
		p := s.join("ann")
		p.run(strings.Repeat(" ", 256<<10))
		testkit.Contains(s.T, p.try(strings.Repeat(" ", 256<<10+1)), "the limit is 262144")
	})
}

func TestUploadsWithinASecondWaitAndTheLastOneWins(t *testing.T) {
	serve(t, anything, func(s *server) {
		p := s.join("ann")
		p.run(ticker("first"))
		started := s.Now().Number
		p.upload(ticker("second"))
		p.upload(ticker("third"))
		s.Step(second - 1)
		testkit.Equal(s.T, take[modmsg.Refused](p)[0].Instance, 2)
		testkit.Equal(s.T, len(take[modmsg.Started](p)), 0)
		s.Step(1)
		testkit.Equal(s.T, take[modmsg.Started](p)[0].Instance, 3)
		testkit.Equal(s.T, s.Now().Number, started+second)
		testkit.Equal(s.T, p.lastTick(), "third")
		testkit.Equal(s.T, s.pool.Instances(), 1)
	})
}

func TestCodeThatDoesNotLoadLeavesTheOldRunningAndDoesNothing(t *testing.T) {
	serve(t, anything, func(s *server) {
		p := s.join("ann")
		p.run(ticker("old"))
		testkit.Contains(s.T, p.try("\nlocal = 1"), "server.lua:2")
		testkit.Contains(s.T, p.try(`
			Commands:Send("say", { text = "hi" })  Network:SendTable({ 1 })  AgentInput:SetMoveDirection(1, 0)
			for i = 1, 50000 do end
			error("late")`), "server.lua:4", "late")
		testkit.Equal(s.T, p.lastTick(), "old")
		testkit.Equal(s.T, len(s.printed)+len(take[modmsg.Table](p)), 0)
		testkit.Equal(s.T, p.input(), components.AgentInput{})

		p.run(`Commands:Send("say", { text = "hi" })  for i = 1, 50000 do end ` + ticker("new"))
		testkit.Equal(s.T, p.lastTick(), "new")
		testkit.Equal(s.T, fmt.Sprint(s.printed), "[hi]")
	})
}

func TestTablesWaitForTheirOwnInstance(t *testing.T) {
	serve(t, anything, func(s *server) {
		p := s.join("ann")
		p.run(echo)
		p.upload(`Scheduler:Schedule(0.2, function() ` + echo + ` end)`)
		p.table([]any{"a"})
		p.table([]any{"b"})
		s.Step(2 * second)
		p.tell(modmsg.Table{Instance: 1, Data: []any{"stale"}})
		s.Step(2)
		testkit.Equal(s.T, fmt.Sprint(take[modmsg.Table](p)), "[{2 [a]} {2 [b]}]")
	})
}

func TestTablesThatWaitAreBounded(t *testing.T) {
	serve(t, anything, func(s *server) {
		p := s.join("ann")
		p.upload(echo)
		for range 20 {
			p.table([]any{strings.Repeat("x", 15<<10)})
		}
		s.Step(1)
		testkit.Contains(s.T, p.console(), "too many are waiting for the start")
	})
}

func TestAReconnectKeepsTheInstance(t *testing.T) {
	serve(t, anything, func(s *server) {
		p := s.join("ann")
		p.run(`local n = 0  AgentInput:SetMoveDirection(0, 1)
			Scheduler:OnTick(function() n = n + 1  Network:SendTable({ n }) end)`)
		p.drop()
		s.Step(5)
		testkit.Equal(s.T, p.input(), components.AgentInput{})
		p.reconnect()
		testkit.Equal(s.T, fmt.Sprint(take[modmsg.Table](p)), "[{1 [1]} {1 [2]} {1 [3]} {1 [4]} {1 [5]} {1 [6]}]")
		testkit.Equal(s.T, p.input(), components.AgentInput{MoveY: 1})
	})
}

func TestAnInstanceEndsAndReleasesItsInput(t *testing.T) {
	for name, end := range map[string]func(*server, *player){
		"stop":       func(_ *server, p *player) { p.tell(modmsg.Stop{}) },
		"new client": func(s *server, _ *player) { s.join("ann") },
		"leave":      func(s *server, p *player) { s.Leave(p.Player()) },
		"kick":       func(s *server, p *player) { testkit.NoError(t, s.Kick(p.Player(), "")) },
		"despawn":    func(s *server, p *player) { s.World().Despawn(p.Player()) },
	} {
		t.Run(name, func(t *testing.T) {
			serve(t, anything, func(s *server) {
				p := s.join("ann")
				p.run(`AgentInput:SetMoveDirection(1, 0)  Agents:GetLocalAgent().Aim:SetAimTarget(Vector3.one)
					Scheduler:OnTick(function() Agents:GetAll() end)`)
				agent := p.agent()
				testkit.Equal(s.T, p.input().MoveX+p.aim().X, 2)
				end(s, p)
				s.Step(1)
				testkit.Equal(s.T, s.pool.Instances(), 0)
				if s.World().Alive(agent) {
					testkit.Equal(s.T, p.input(), components.AgentInput{})
					testkit.Equal(s.T, p.aim(), components.Aim{})
				}
			})
		})
	}
}

func TestTheConsoleNamesThePlaceAndIsLimited(t *testing.T) {
	serve(t, anything, func(s *server) {
		p, other := s.join("ann"), s.join("bob")
		p.run("\nprint(Config.range)")
		testkit.Equal(s.T, take[modmsg.Console](p)[0].Line, "[M] [scripts/server.lua:2]: 5")
		p.run(`Scheduler:OnTick(function() for i = 1, 100 do print(("x"):rep(1000)) end end)`)
		s.Step(10 * second)
		if got := len(p.console()); got > 12*32<<10 {
			s.T.Errorf("%d bytes reached the console in ten seconds", got)
		}
		testkit.Equal(s.T, other.console(), "")

		for range 500 {
			testkit.NoError(t, other.Tell("nonsense", nil))
		}
		s.Step(second)
		testkit.Contains(s.T, other.console(), `malformed message "nonsense"`, "lines left out: 372")
	})
}

func TestNotificationsReachTheScriptsOfThoseWhoHearThem(t *testing.T) {
	serve(t, anything, func(s *server) {
		ann, bob := s.join("ann"), s.join("bob")
		for _, p := range s.players {
			p.run(`Events:On("news", function(data) print(data.text) end)`)
		}
		testkit.NoError(t, s.NotifyAll("news", map[string]any{"text": "all"}))
		testkit.NoError(t, s.NotifyOne(bob.Player(), "news", map[string]any{"text": "one"}))
		s.Step(2)
		testkit.Equal(s.T, ann.console(), "all")
		testkit.Equal(s.T, bob.console(), "all; one")
	})
}
