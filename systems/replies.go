package systems

// A service's answer comes back as a command, its reply. The call has happened whatever the answer says, so a reply is
// never refused: the game always hears the outcome.

import (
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

// missingReplies returns an error for each command that a call or its reply waits for, and that commands lacks.
func (c *calls) missingReplies(commands map[string]*definedCommand) (errs []error) {
	awaited := map[string]bool{}
	for _, e := range c.queue.entries() {
		if call, is := e.Action.(outbox.Call); is && call.Reply.Command != "" {
			awaited[call.Reply.Command] = true
		}
	}
	for _, q := range c.sim.commands.waiting {
		if q.isReply {
			awaited[q.Name] = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(awaited)) {
		if commands[name] == nil {
			errs = append(errs, fmt.Errorf("command %q is waiting for a service's answer, and is no longer defined", name))
		}
	}
	return errs
}
