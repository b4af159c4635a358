package systems

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/tickwire/tickwire/systems/outbox"
)

// calls posts to services, and turns their answers into commands.
type calls struct {
	sim   *Simulation
	queue *outboxQueue
}

// Post sends data as JSON to a path of a service that the server knows by name. It does so off the tick, once the room's
// next save is stored. The data takes values as Emit does, but no entities.
//
// If reply names a command, that command runs once, whatever the service does. Its parameter status is the HTTP status,
// or 0 if there was no answer. Its other parameters come from reply.With, or else from the answer's JSON. One that the
// answer lacks, or that does not fit, has its default or else zero. An entity that has despawned meanwhile is None.
func (c *calls) Post(service, path string, data any, reply outbox.Reply) error {
	body, err := encodeBody(data)
	if err = cmp.Or(err, outbox.CheckService(service), outbox.CheckPath(path), c.queue.checkSpace()); err == nil {
		reply.With, err = c.checkReply(reply)
	}
	if err != nil {
		return fmt.Errorf("cannot post to the service %.64q: %w", service, err)
	}
	key := c.sim.config.Nonce.Token("call", c.queue.made+1)
	c.queue.add(outbox.Call{Service: service, Path: path, Body: body, IdempotencyKey: key, Reply: reply})
	return nil
}

func encodeBody(data any) ([]byte, error) {
	data, err := copyForOutside(data)
	if err != nil || data == nil {
		return []byte("{}"), err
	}
	body, err := json.Marshal(data)
	if _, is := errors.AsType[*json.UnsupportedTypeError](err); is {
		return nil, errors.New("the data has a table that is neither a list nor keyed by strings, which JSON cannot hold")
	} else if err != nil {
		return nil, fmt.Errorf("the data cannot be sent as JSON: %w", err)
	}
	return body, nil
}
