package backend_test

import (
	"testing"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/internal/bots/stepclient"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/netsync"
	"github.com/tickwire/tickwire/netsync/transport"
)

func TestAClientIsToldWhatItsScriptOverrides(t *testing.T) {
	serve(t, anything, func(s *server) {
		near, far := transport.Pipe()
		testkit.NoError(s.T, near.WriteFrame(wire.Hello{Features: wire.FeatureClock}.Append(nil)))
		request, err := netsync.ReadRequest(far)
		testkit.NoError(s.T, err)
		p := &player{server: s, Peer: stepclient.Join(s.replicator, request)}
		s.players = append(s.players, p)
		s.Step(1)
		p.run(`AgentInput:SetLookRotation(0, 10)
			AgentInput:SetButtonState(EInputButton.Fire, true)
			Network:OnTableReceived(function() AgentInput:Release() end)`)

		p.deaf = true
		input := components.AgentInput{MoveX: 1, Yaw: 90, Buttons: jump}
		wantPredictable := func(want components.AgentInput) {
			s.Step(2)
			var told []wire.Override
			_, err := p.Link.Drain(func(frame []byte) error {
				var batch wire.Batch
				if batch.Parse(frame) == nil && batch.Timing.Override != nil {
					told = append(told, *batch.Timing.Override)
				}
				return nil
			})
			testkit.NoError(s.T, err)
			testkit.Equal(s.T, len(told), 1)
			testkit.Equal(s.T, told[0].Over(input), want)
			testkit.Equal(s.T, p.input(), want)
		}
		testkit.NoError(s.T, p.Link.Deliver([]byte{byte(wire.TypeAskTiming)}))
		testkit.NoError(s.T, p.SetInput(input))
		wantPredictable(components.AgentInput{MoveX: 1, Yaw: 10, Buttons: jump | fire})
		p.table([]any{})
		wantPredictable(input)
	})
}
