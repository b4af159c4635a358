package systems

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/encoding/payload"
	"github.com/tickwire/tickwire/systems/outbox"
)

// statusParam is the parameter of a reply that gets the answer's status.
const statusParam = "status"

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
	if err = cmp.Or(err, checkName("service", service), outbox.CheckPath(path), c.queue.checkSpace()); err == nil {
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

// checkReply checks a reply against its command, and returns a copy of its parameters.
func (c *calls) checkReply(reply outbox.Reply) (ecs.Fields, error) {
	if reply.Command == "" {
		if len(reply.With) > 0 {
			return nil, errors.New("there are parameters for a reply, and no command to reply with")
		}
		return ecs.Fields{}, nil
	}
	command, err := findCommand(c.sim.linked.commands, reply.Command, FromServer)
	if err != nil {
		return nil, err
	}
	copied, err := payload.Copy(reply.With)
	if err != nil {
		return nil, err
	}
	with := copied.(ecs.Fields)
	if err := command.checkCanReply(with); err != nil {
		return nil, fmt.Errorf("the reply %q: %w", reply.Command, err)
	}
	return with, nil
}

func (c *definedCommand) checkCanReply(with ecs.Fields) error {
	if _, given := with[statusParam]; given {
		return fmt.Errorf("parameter %q comes from the answer", statusParam)
	}
	if f, err := c.Params.Field(statusParam); err == nil && c.Params.New().Set(f, 200) != nil {
		return fmt.Errorf("parameter %q gets the HTTP status, so it must be a number and not %s", statusParam, f.Type())
	}
	for _, name := range slices.Sorted(maps.Keys(with)) {
		f, err := c.Params.Field(name)
		if err == nil && with[name] != nil {
			err = c.set(c.Params.New(), f, with[name])
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// answer replaces a Call with its reply. The reply is queued even past the queue's limits, since the outbox limits it.
func (c *calls) answer(key outbox.Key, status int, body []byte) {
	slot := c.queue.find(key)
	if slot == nil {
		return
	}
	call, isCall := slot.Action.(outbox.Call)
	if !isCall {
		return
	}
	if c.queue.remove(key); call.Reply.Command == "" {
		return
	}
	command := c.sim.linked.commands[call.Reply.Command]
	if command == nil {
		c.sim.config.Logger.Error("a service's answer is dropped, because the game no longer has the command of its reply",
			"service", call.Service, "command", call.Reply.Command, "status", status)
		return
	}
	params := c.paramsFrom(body, command)
	maps.Copy(params, call.Reply.With)
	params[statusParam] = float64(status)
	c.sim.commands.waiting = append(c.sim.commands.waiting, queuedCommand{Request: Request{Name: command.Name, Params: params}, isReply: true})
	c.sim.queueQuota.Force(queuedBytes(command.Name, params))
}

// paramsFrom returns the members of a JSON object that fit a command's parameters. A service cannot name entities.
func (c *calls) paramsFrom(body []byte, command *definedCommand) ecs.Fields {
	var members map[string]any
	_ = json.Unmarshal(body, &members) // An answer that is no JSON object has no members.
	params, trial := ecs.Fields{}, command.Params.New()
	for _, f := range command.Params.Fields() {
		value := members[f.Name]
		if value == nil || f.Kind == ecs.Ref || f.Name == statusParam {
			continue
		}
		if err := command.set(trial, f, value); err != nil {
			c.sim.config.Logger.Warn("a part of a service's answer does not fit the reply", "command", command.Name, "cause", err.Error())
		} else {
			params[f.Name] = value
		}
	}
	return params
}

// parseReply is parse for a reply, which is never refused. It leaves out what is missing, does not fit or is gone.
func (c *definedCommand) parseReply(given ecs.Fields, world *ecs.World) ecs.Record {
	params, trial := c.Params.New(), c.Params.New()
	for _, f := range c.Params.Fields() {
		if value := payload.Mask(given[f.Name], world.Alive); value != nil && c.set(trial, f, value) == nil {
			_ = c.set(params, f, value) // It has just succeeded on the trial.
		}
	}
	return params
}
