package wire

import (
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/encoding/pack"
)

// Catalog is what a client needs to know of a game. It holds no default values.
type Catalog struct {
	MaxEntities int
	Components  []*ecs.Schema
	Commands    []CommandSpec // the commands that players may send
}

// CommandSpec describes a command.
type CommandSpec struct {
	Name   string
	Params []ParamSpec
}

// ParamSpec describes a parameter of a command.
type ParamSpec struct {
	Field     ecs.Field
	Min, Max  float64 // infinite where there is no bound
	MaxLength int     // 0 for no limit
	Owned     bool    // The parameter must name the player's own entity.
	Optional  bool    // The parameter may be left out.
}

const (
	paramOwned byte = 1 << iota
	paramOptional
)

// Block returns the catalog as a keyframe carries it.
func (c Catalog) Block() []byte {
	data := pack.AppendUint(pack.AppendUint(nil, c.MaxEntities), len(c.Components))
	for _, schema := range c.Components {
		data = pack.AppendUint(pack.AppendText(data, schema.Name()), len(schema.Fields()))
		for _, f := range schema.Fields() {
			data = appendField(data, f)
		}
	}
	data = pack.AppendUint(data, len(c.Commands))
	for _, command := range c.Commands {
		data = pack.AppendUint(pack.AppendText(data, command.Name), len(command.Params))
		for _, param := range command.Params {
			data = pack.AppendUint(pack.AppendFloat(pack.AppendFloat(appendField(data, &param.Field), param.Min), param.Max), param.MaxLength)
			data = append(data, bitIf(param.Owned, paramOwned)|bitIf(param.Optional, paramOptional))
		}
	}
	return new(Packer).AppendBlock(nil, data, true)
}

func appendField(dst []byte, f *ecs.Field) []byte {
	dst = append(pack.AppendText(dst, f.Name), byte(f.Kind), bitIf(f.List, 1), byte(f.Send))
	return pack.AppendTexts(pack.AppendFloat(dst, f.Precision), f.Values)
}

func parseCatalog(data []byte) (*Catalog, error) {
	p := parserOf(data)
	c := &Catalog{MaxEntities: p.UpTo(1<<24, "the limit on entities")}
	names := map[string]bool{}
	for n := p.UpTo(ecs.MaxComponents, "the number of components"); n > 0 && p.Err == nil; n-- {
		name, fields := p.Text(), make([]ecs.Field, p.UpTo(ecs.MaxFields, "the number of fields"))
		for i := range fields {
			fields[i] = p.field()
		}
		if names[name] {
			p.Fail("the component %.64q is listed twice", name)
		}
		names[name] = true
		c.Components = append(c.Components, p.schema(name, fields))
	}
	for range p.Items {
		c.Commands = append(c.Commands, p.commandSpec())
	}
	return c, p.Finish()
}

func (p *parser) schema(name string, fields []ecs.Field) *ecs.Schema {
	if p.Err != nil {
		return nil
	}
	schema, err := ecs.NewSchema(name, fields...)
	if err != nil {
		p.Fail("%v", err)
	}
	return schema
}

func (p *parser) field() ecs.Field {
	f := ecs.Field{Name: p.Text(), Kind: ecs.Kind(p.Byte()), List: p.Bool(), Send: ecs.Audience(p.Byte()), Precision: p.Float()}
	for n := p.UpTo(ecs.MaxEnumValues, "the number of an enum's values"); n > 0 && p.Err == nil; n-- {
		f.Values = append(f.Values, p.Text())
	}
	return f
}

func (p *parser) commandSpec() CommandSpec {
	command := CommandSpec{Name: p.Text()}
	var fields []ecs.Field
	for n := p.UpTo(ecs.MaxFields, "the number of parameters"); n > 0 && p.Err == nil; n-- {
		param := ParamSpec{Field: p.field(), Min: p.Float(), Max: p.Float(), MaxLength: int(min(p.Uint(), ecs.MaxListBytes))}
		flags := p.Byte()
		param.Owned, param.Optional = flags&paramOwned != 0, flags&paramOptional != 0
		command.Params, fields = append(command.Params, param), append(fields, param.Field)
	}
	// The schema is built only to check the fields. It has a fixed name, since a command's name may be any text.
	p.schema("Params", fields)
	return command
}
