package backend_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/internal/wire/modmsg"
	"github.com/tickwire/tickwire/scripting/backend"
)

const jump, fire = 1 << 0, 1 << 3

func TestAClientsInputNeedsNoServerHalf(t *testing.T) {
	serve(t, backend.Config{Uploads: backend.Off}, func(s *server) {
		p := s.join("ann")
		p.tell(modmsg.Input{Buttons: fire})
		p.tell(modmsg.Input{MoveX: 3e300, MoveY: 4e300, Yaw: 90, Buttons: 1 << 31})
		s.tick(1)
		held := components.AgentInput{MoveX: 0.6, MoveY: 0.8, Yaw: 90, Buttons: math.MinInt32}
		pressed := held
		pressed.Pressed = fire | math.MinInt32
		equal(s.t, p.input(), pressed)

		p.tell(modmsg.Input{Yaw: 1e300})
		p.tell(modmsg.Input{MoveX: math.NaN()})
		s.tick(1)
		equal(s.t, p.input(), held)
		contains(s.t, p.console(), "too large", "not finite")
	})
}

func TestAScriptsInputLiesOverTheClientsUntilItIsReleased(t *testing.T) {
	serve(t, anything, func(s *server) {
		p := s.join("ann")
		p.tell(modmsg.Input{MoveX: 1, Yaw: 90, Buttons: jump})
		p.run(`AgentInput:SetLookRotation(0, 10)
			AgentInput:SetButtonState(EInputButton.Jump, false)
			AgentInput:SetButtonState(EInputButton.Fire, true)
			AgentInput:SetButtonState(EInputButton.Fire, false)
			Network:OnTableReceived(function() AgentInput:Release() end)`)
		equal(s.t, p.input(), components.AgentInput{MoveX: 1, Yaw: 10, Pressed: fire})
		s.tick(1)
		equal(s.t, p.input(), components.AgentInput{MoveX: 1, Yaw: 10})
		p.table([]any{})
		s.tick(1)
		equal(s.t, p.input(), components.AgentInput{MoveX: 1, Yaw: 90, Buttons: jump, Pressed: jump})
	})
}

func TestAScriptActsInTheTickAfterAChangeAndAfterItsPlayer(t *testing.T) {
	serve(t, anything, func(s *server) {
		ann, bob := s.join("ann"), s.join("bob")
		bob.moveTo(100)
		ann.run(`Scheduler:OnTick(function()
			if #Agents:GetEnemies() > 0 then Commands:Send("say", { text = "script" }) end
		end)`)
		bob.moveTo(5)
		s.tick(1) // at its end, bob is in sight
		_, err := ann.Send("say", map[string]any{"text": "client"})
		s.must(err)
		s.tick(1)
		equal(s.t, fmt.Sprint(s.printed), "[client script]")
	})
}

func TestAScriptsCommandsHaveTheLimitsOfAClients(t *testing.T) {
	const flood = `Scheduler:OnTick(function() for i = 1, 20 do Commands:Send("say", { text = "" }) end end)`
	serve(t, anything, func(s *server) {
		p := s.join("ann")
		limits := p.Welcome.Limits
		p.run(flood)
		s.tick(second + 1)
		p.run(flood) // which must not renew the burst
		s.tick(second - 3)
		if got, want := len(s.printed), limits.CommandBurst+2*limits.CommandsPerSecond; got > want || got < want-10 {
			s.t.Errorf("%d commands ran in two seconds, want nearly %d", got, want)
		}
		contains(s.t, p.console(), "too many commands")

		p.run(`Scheduler:OnTick(function() Commands:Send("say", { text = ("x"):rep(15000) }) end)`)
		s.tick(second)
		contains(s.t, p.console(), fmt.Sprint("too many bytes of commands: the limit is ", limits.CommandBytesPerSecond))
	})
	serve(t, backend.Config{Uploads: backend.Any, Limits: wire.Limits{CommandBytes: 100}}, func(s *server) {
		p := s.join("ann")
		p.run(fmt.Sprintf(`Commands:Send("say", { text = %q })`, strings.Repeat("x", 100)))
		contains(s.t, p.console(), "the limit is 100")
		equal(s.t, len(s.printed), 0)
	})
	serve(t, backend.Config{Uploads: backend.Any, Limits: wire.Limits{CommandBytes: 32 << 10}}, func(s *server) {
		s.join("ann").run(`Commands:Send("say", { text = ("x"):rep(20000) })`)
		equal(s.t, len(s.printed), 1)
	})
}
