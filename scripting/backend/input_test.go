package backend_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/internal/testkit"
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
		s.Step(1)
		held := components.AgentInput{MoveX: 0.6, MoveY: 0.8, Yaw: 90, Buttons: math.MinInt32}
		pressed := held
		pressed.Pressed = fire | math.MinInt32
		testkit.Equal(s.T, p.input(), pressed)

		p.tell(modmsg.Input{Yaw: 1e300})
		p.tell(modmsg.Input{MoveX: math.NaN()})
		s.Step(1)
		testkit.Equal(s.T, p.input(), held)
		testkit.Contains(s.T, p.console(), "too large", "not finite")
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
		testkit.Equal(s.T, p.input(), components.AgentInput{MoveX: 1, Yaw: 10, Pressed: fire})
		s.Step(1)
		testkit.Equal(s.T, p.input(), components.AgentInput{MoveX: 1, Yaw: 10})
		p.table([]any{})
		s.Step(1)
		testkit.Equal(s.T, p.input(), components.AgentInput{MoveX: 1, Yaw: 90, Buttons: jump, Pressed: jump})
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
		s.Step(1) // at its end, bob is in sight
		_, err := ann.Send("say", map[string]any{"text": "client"})
		testkit.NoError(t, err)
		s.Step(1)
		testkit.Equal(s.T, fmt.Sprint(s.printed), "[client script]")
	})
}

func TestAScriptsCommandsHaveTheLimitsOfAClients(t *testing.T) {
	const flood = `Scheduler:OnTick(function() for i = 1, 20 do Commands:Send("say", { text = "" }) end end)`
	serve(t, anything, func(s *server) {
		p := s.join("ann")
		limits := p.Welcome.Limits
		p.run(flood)
		s.Step(second + 1)
		p.run(flood) // which must not renew the burst
		s.Step(second - 3)
		if got, want := len(s.printed), limits.CommandBurst+2*limits.CommandsPerSecond; got > want || got < want-10 {
			s.T.Errorf("%d commands ran in two seconds, want nearly %d", got, want)
		}
		testkit.Contains(s.T, p.console(), "too many commands")

		p.run(`Scheduler:OnTick(function() Commands:Send("say", { text = ("x"):rep(15000) }) end)`)
		s.Step(second)
		testkit.Contains(s.T, p.console(), fmt.Sprint("too many bytes of commands: the limit is ", limits.CommandBytesPerSecond))
	})
	serve(t, backend.Config{Uploads: backend.Any, Limits: wire.Limits{CommandBytes: 100}}, func(s *server) {
		p := s.join("ann")
		p.run(fmt.Sprintf(`Commands:Send("say", { text = %q })`, strings.Repeat("x", 100)))
		testkit.Contains(s.T, p.console(), "the limit is 100")
		testkit.Equal(s.T, len(s.printed), 0)
	})
	serve(t, backend.Config{Uploads: backend.Any, Limits: wire.Limits{CommandBytes: 32 << 10}}, func(s *server) {
		s.join("ann").run(`Commands:Send("say", { text = ("x"):rep(20000) })`)
		testkit.Equal(s.T, len(s.printed), 1)
	})
}
