package scripting

import (
	"errors"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/suggest"
	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
	"github.com/tickwire/tickwire/systems"
)

// queueCost is what queueing a command, an event or a notification costs, in instructions.
const queueCost = 50

var senderNames = []string{systems.FromServer: "server", systems.FromPlayer: "player", systems.FromReflex: "reflex"}

func (i *Instance) defineCommand(L *lua.LState) int {
	name, title := nameAndTitle(L, "command")
	at, o := here(L), commandOptions.Options(L, title, L.Get(3))
	run := o.Function("run")
	if run == nil {
		o.Failf("it needs a function run")
	}
	command := systems.Command{Name: name, Source: at.String(), From: readSender(o), Announce: o.Bool("announce"), Checks: map[string]systems.Check{}}
	fields, options := i.readFields(L, title, o.Get("params"), paramOptions)
	for n, f := range fields {
		command.Checks[f.Name] = readCheck(options[n])
	}
	var err error
	command.Params, err = ecs.NewSchema(name, fields...)
	o.Check(err)
	command.Run = func(params ecs.Record, player ecs.Entity) (err error) {
		i.world.Attempt(func() (keep bool) {
			err = i.ask(at, run, func(L *lua.LState) {
				L.Push(i.world.Copy(L, params))
				L.Push(i.world.Entity(player))
			})
			return !isFailure(err)
		})
		return err
	}
	return i.declareRule(L, title, ruleBody{fn: run}, func(rules *systems.Rules) error { return rules.AddCommand(command) })
}

// isFailure reports whether err is a script's error, as opposed to a refusal or nil.
func isFailure(err error) bool {
	_, is := errors.AsType[scriptError](err)
	return is
}

func readSender(o api.Options) systems.Sender {
	if !o.Has("from") {
		return systems.FromServer
	}
	name := o.String("from")
	sender := slices.Index(senderNames, strings.ToLower(name))
	if sender < 0 {
		o.Failf("from cannot be %.64q%s; use one of %s", name, suggest.Hint(name, senderNames), strings.Join(senderNames, ", "))
	}
	return systems.Sender(sender)
}

func readCheck(o api.Options) systems.Check {
	check := systems.Check{MaxLength: o.Count("maxLength"), Owned: o.Bool("owned"), Optional: o.Bool("optional")}
	if o.Has("min") {
		check.Min = new(o.Number("min"))
	}
	if o.Has("max") {
		check.Max = new(o.Number("max"))
	}
	return check
}

func (i *Instance) send(L *lua.LState) int {
	vm.Charge(L, queueCost)
	name, title := nameAndTitle(L, "command")
	o := sendOptions.Options(L, title, L.Get(4))
	params, err := i.world.Fields(L, L.Get(3))
	o.Check(err)
	return api.Check(L, i.sim.Send(name, params, o.Number("delay")))
}
