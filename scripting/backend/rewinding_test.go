package backend_test

import (
	"testing"
	"time"

	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/space"
	"github.com/tickwire/tickwire/systems"
)

func TestAScriptThatAimsOrShootsActsInThePresent(t *testing.T) {
	for script, wantPresent := range map[string]bool{
		`AgentInput:SetMoveDirection(1, 0)`:                    false,
		`AgentInput:SetButtonState(EInputButton.Jump, false)`:  false,
		`AgentInput:SetButtonState(EInputButton.Fire, true)`:   true,
		`AgentInput:SetLookRotation(0, 10)`:                    true,
		`Agents:GetLocalAgent().Aim:SetAimTarget(Vector3.one)`: true,
	} {
		serve(t, anything, func(s *server) {
			p := s.join("ann")
			p.run(script)
			s.SetLatency(p.Player(), systems.Latency{RoundTrip: 100 * time.Millisecond})
			moment, err := s.MomentSeenBy(p.Player())
			testkit.NoError(t, err)
			if isPresent := moment == (space.Moment{}); isPresent != wantPresent {
				t.Errorf("%s: the player is in the present: %v", script, isPresent)
			}
		})
	}
}
