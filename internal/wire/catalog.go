package wire

import "github.com/tickwire/tickwire/ecs"

// Catalog is what a client needs to know of a game. It holds no default values.
type Catalog struct {
	MaxEntities int
	Components  []*ecs.Schema
	Commands    []CommandSpec // those that players may send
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
	Owned     bool    // it must name the player's own entity
	Optional  bool    // it may be left out
}

const (
	paramOwned byte = 1 << iota
	paramOptional
)

// Block returns the catalog as a keyframe carries it.
func (c Catalog) Block() []byte {
	data := appendUint(appendUint(nil, c.MaxEntities), len(c.Components))
	for _, schema := range c.Components {
		data = appendUint(appendText(data, schema.Name()), len(schema.Fields()))
		for _, f := range schema.Fields() {
			data = appendField(data, f)
		}
	}
	data = appendUint(data, len(c.Commands))
	for _, command := range c.Commands {
		data = appendUint(appendText(data, command.Name), len(command.Params))
		for _, param := range command.Params {
			data = appendUint(appendFloat(appendFloat(appendField(data, &param.Field), param.Min), param.Max), param.MaxLength)
			data = append(data, bitIf(param.Owned, paramOwned)|bitIf(param.Optional, paramOptional))
		}
	}
	return new(Packer).AppendBlock(nil, data, true)
}

func appendField(dst []byte, f *ecs.Field) []byte {
	dst = append(appendText(dst, f.Name), byte(f.Kind), bitIf(f.List, 1), byte(f.Send))
	dst = appendUint(appendFloat(dst, f.Precision), len(f.Values))
	for _, value := range f.Values {
		dst = appendText(dst, value)
	}
	return dst
}

func parseCatalog(data []byte) (*Catalog, error) {
	p := &parser{rest: data}
	c := &Catalog{MaxEntities: p.upTo(1<<24, "the limit on entities")}
	names := map[string]bool{}
	for n := p.upTo(ecs.MaxComponents, "the number of components"); n > 0 && p.err == nil; n-- {
		name, fields := p.text(), make([]ecs.Field, p.upTo(ecs.MaxFields, "the number of fields"))
		for i := range fields {
			fields[i] = p.field()
		}
		if names[name] {
			p.fail("the component %.64q is listed twice", name)
		}
		names[name] = true
		c.Components = append(c.Components, p.schema(name, fields))
	}
	for n := p.count(); n > 0 && p.err == nil; n-- {
		c.Commands = append(c.Commands, p.commandSpec())
	}
	return c, p.finish()
}

func (p *parser) schema(name string, fields []ecs.Field) *ecs.Schema {
	if p.err != nil {
		return nil
	}
	schema, err := ecs.NewSchema(name, fields...)
	if err != nil {
		p.fail("%v", err)
	}
	return schema
}

func (p *parser) field() ecs.Field {
	f := ecs.Field{Name: p.text(), Kind: ecs.Kind(p.byte()), List: p.byte() != 0, Send: ecs.Audience(p.byte()), Precision: p.float()}
	for n := p.upTo(ecs.MaxEnumValues, "the number of an enum's values"); n > 0 && p.err == nil; n-- {
		f.Values = append(f.Values, p.text())
	}
	return f
}

func (p *parser) commandSpec() CommandSpec {
	command := CommandSpec{Name: p.text()}
	var fields []ecs.Field
	for n := p.upTo(ecs.MaxFields, "the number of parameters"); n > 0 && p.err == nil; n-- {
		param := ParamSpec{Field: p.field(), Min: p.float(), Max: p.float(), MaxLength: int(min(p.uint(), ecs.MaxListBytes))}
		flags := p.byte()
		param.Owned, param.Optional = flags&paramOwned != 0, flags&paramOptional != 0
		command.Params, fields = append(command.Params, param), append(fields, param.Field)
	}
	p.schema("Params", fields) // only to check them; a command's name may be any text
	return command
}
