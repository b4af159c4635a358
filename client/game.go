package client

import (
	"errors"
	"net"

	"github.com/tickwire/tickwire/client/local"
	"github.com/tickwire/tickwire/internal/wire"
)

// openGame creates the part of the client that needs no connection.
func (c *Client) openGame(address string) {
	origin, _, _ := net.SplitHostPort(address) // The join URL has been checked.
	c.game = local.New(gameSession{c}, local.Config{
		Host: c.config.Host, Origin: origin, Predicted: c.config.Predicted, MaxReplicaBytes: c.config.MaxReplicaBytes,
		Logger: c.config.Logger, OnPredicted: c.config.OnPredicted,
		OnNotification: func(n Notification, _ bool) {
			if c.config.OnNotification != nil {
				c.config.OnNotification(n)
			}
		},
	})
	c.onMessage = c.game.Receive
}

// gameSession adapts a Client to local.Session.
type gameSession struct{ *Client }

func (s gameSession) SendCommand(name string, params map[string]any, done func(error)) error {
	return s.Send(name, params, done)
}

func (s gameSession) SendMessage(topic string, data any, refused func(reason string)) error {
	return s.sendMessage(topic, data, func(outcome error) {
		if refusal, isRefusal := errors.AsType[Refusal](outcome); isRefusal {
			refused(string(refusal))
		}
	})
}

func (s gameSession) SendStamp(tick uint64) {
	s.writer.send(outgoing{frame: s.stamp(tick).Append(nil)})
}

func (s gameSession) SendCorrections(report wire.Corrections) {
	s.writer.send(outgoing{frame: report.Append(nil)})
}

func (s gameSession) AskTiming() { s.askTiming() }
