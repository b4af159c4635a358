package client

import "github.com/tickwire/tickwire/client/predict"

// Predictor returns the client's predictor, or nil.
func (c *Client) Predictor() *predict.Predictor { return c.game.Predictor() }
