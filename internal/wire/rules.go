package wire

import (
	"maps"
	"slices"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/encoding/pack"
	"github.com/tickwire/tickwire/internal/encoding/payload"
	"github.com/tickwire/tickwire/internal/wire/ruleset"
)

// TypeRules is the frame that carries a game's predicted rules. It comes directly before a keyframe.
const TypeRules Type = 24

// Rules is all that a client needs, besides the catalog, to predict.
type Rules struct {
	ruleset.Plan
	ruleset.Code
	Plane    int // a space.Plane
	Defaults Values
	Assets   []Asset
}

// Values holds the values of fields, by the name of their component.
type Values map[string]ecs.Fields

// Asset is an asset with all that it inherits.
type Asset struct {
	Name, Store string
	Values      Values
}

// Append appends the frame. Nil rules make the frame which says that the game no longer has any.
func (r *Rules) Append(dst []byte) []byte {
	if dst = append(dst, byte(TypeRules)); r == nil {
		return dst
	}
	dst = pack.AppendUint(pack.AppendUint(pack.AppendUint(dst, r.Plane), r.Instructions), r.MemoryMiB)
	dst = pack.AppendFloat(pack.AppendUint(dst, r.SinceTick), r.SinceSeconds)
	dst = pack.AppendTexts(pack.AppendTexts(dst, r.Rules), r.Schedule)
	dst = appendScripts(appendScripts(dst, r.Entries), r.Modules)
	dst = pack.AppendUint(r.Defaults.append(dst), len(r.Assets))
	for _, asset := range r.Assets {
		dst = asset.Values.append(pack.AppendText(pack.AppendText(dst, asset.Name), asset.Store))
	}
	return dst
}

func appendScripts(dst []byte, scripts []ruleset.Script) []byte {
	dst = pack.AppendUint(dst, len(scripts))
	for _, s := range scripts {
		dst = pack.AppendText(pack.AppendText(pack.AppendText(dst, s.Module), s.File), s.Text)
	}
	return dst
}

func (v Values) append(dst []byte) []byte {
	dst = pack.AppendUint(dst, len(v))
	for _, component := range slices.Sorted(maps.Keys(v)) {
		dst = pack.AppendUint(pack.AppendText(dst, component), len(v[component]))
		for _, field := range slices.Sorted(maps.Keys(v[component])) {
			dst = payload.Append(pack.AppendText(dst, field), v[component][field])
		}
	}
	return dst
}

// MaxRulesBytes is the size of the largest frame of rules.
const MaxRulesBytes = 16 << 20

// ParseRules reads a frame of rules. It returns nil if the game no longer has any.
func ParseRules(frame []byte) (*Rules, error) {
	p := newParser(frame, TypeRules)
	if len(frame) > MaxRulesBytes {
		p.Fail("the rules have more than %d bytes", MaxRulesBytes)
	}
	if p.Err != nil || len(p.Rest) == 0 {
		return nil, p.Err
	}
	r := &Rules{Plane: p.UpTo(1, "the plane")}
	r.Instructions, r.MemoryMiB = int(min(p.Uint(), MaxSetting)), int(min(p.Uint(), MaxSetting))
	r.SinceTick, r.SinceSeconds = p.Uint(), p.Float()
	r.Rules, r.Schedule = p.Texts(), p.Texts()
	r.Entries, r.Modules, r.Defaults = p.scripts(), p.scripts(), p.values()
	for n := p.UpTo(maxListed, "the number of assets"); n > 0 && p.Err == nil; n-- {
		r.Assets = append(r.Assets, Asset{p.Text(), p.Text(), p.values()})
	}
	if err := p.Finish(); err != nil {
		return nil, err
	}
	return r, nil
}

// maxListed is the most scripts or assets in a list.
const maxListed = 1<<16 - 1

func (p *parser) scripts() (scripts []ruleset.Script) {
	for n := p.UpTo(maxListed, "the number of scripts"); n > 0 && p.Err == nil; n-- {
		scripts = append(scripts, ruleset.Script{Module: p.Text(), File: p.Text(), Text: p.Text()})
	}
	return scripts
}

func (p *parser) values() Values {
	values := Values{}
	for n := p.UpTo(ecs.MaxComponents, "the number of components"); n > 0 && p.Err == nil; n-- {
		component, fields := p.Text(), ecs.Fields{}
		for n := p.UpTo(ecs.MaxFields, "the number of fields"); n > 0 && p.Err == nil; n-- {
			field := p.Text()
			fields[field] = payload.Read(&p.Reader)
		}
		values[component] = fields
	}
	return values
}
