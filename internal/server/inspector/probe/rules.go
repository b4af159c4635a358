package probe

import (
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/systems"
)

// Rules is what a game has declared.
type Rules struct {
	Components []Declaration `json:"components"`
	Commands   []Declaration `json:"commands"`
}

// Declaration is a component or a command.
type Declaration struct {
	Name   string  `json:"name"`
	From   string  `json:"from,omitempty"` // who may send a command
	Fields []Field `json:"fields"`
}

// Field is a component's field or a command's parameter.
type Field struct {
	Name     string   `json:"name"`
	Type     string   `json:"type"`
	Values   []string `json:"values,omitempty"`
	Send     string   `json:"send"`
	Optional bool     `json:"optional,omitempty"`
}

var senders = map[systems.Sender]string{systems.FromServer: "server", systems.FromPlayer: "player", systems.FromReflex: "reflex"}

// Rules returns the components and the commands.
func (p *Probe) Rules() Rules {
	rules := Rules{Commands: []Declaration{}}
	for _, c := range p.room.World().Components() {
		if !c.Retired() {
			rules.Components = append(rules.Components, Declaration{Name: c.Name(), Fields: fieldsOf(c.Schema())})
		}
	}
	for _, c := range p.room.Commands() {
		params := fieldsOf(c.Params)
		for i, f := range c.Params.Fields() {
			params[i].Optional = f.Default != nil || c.Checks[f.Name].Optional
		}
		rules.Commands = append(rules.Commands, Declaration{Name: c.Name, From: senders[c.From], Fields: params})
	}
	return rules
}

func fieldsOf(schema *ecs.Schema) []Field {
	fields := []Field{}
	for _, f := range schema.Fields() {
		fields = append(fields, Field{Name: f.Name, Type: f.Type(), Values: f.Values, Send: f.Send.String()})
	}
	return fields
}
