package uibind

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/bind/uibind/uss"
	"github.com/tickwire/tickwire/scripting/internal/bind/values"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
	"github.com/tickwire/tickwire/scripting/ui"
)

// styleWork is the charge, in instructions, for parsing the value of one property.
const styleWork = 10

func (b *binding) styleClass() api.Class {
	class := api.Class{Name: "Style", Side: api.Client,
		Doc: "An element's style. Reading gives the computed value. What is assigned lies over the style sheets, until nil is."}
	for _, name := range uss.Names {
		first := uss.Named[name][0]
		class.Members = append(class.Members, api.Member{
			Name: camelCase(name), Signature: signature(first), Doc: "As " + name + " in USS.",
			Run: func(L *lua.LState) int { return b.getStyle(L, first) },
			Set: func(L *lua.LState) int { return b.setStyle(L, name, L.Get(3)) },
		})
	}
	class.Members = append(class.Members, b.percentMember("width"), b.percentMember("height"), api.Member{
		Name: "rotateAngle", Signature: "number|string?", Doc: "The same as rotate.",
		Run: func(L *lua.LState) int { return b.getStyle(L, uss.Named["rotate"][0]) },
		Set: func(L *lua.LState) int { return b.setStyle(L, "rotate", L.Get(3)) },
	})
	return class
}

// percentMember returns a member that has a length as a number of percent.
func (b *binding) percentMember(name string) api.Member {
	return api.Member{Name: name + "Percent", Signature: "number?", Doc: "The " + name + " in percent, or nil if it is not a percentage.",
		Run: func(L *lua.LState) int {
			style := self(L).Style()
			if length := uss.Named[name][0].Field(&style).(*ui.Length); length.Unit == ui.Percent {
				return b.answer(L, lua.LNumber(length.Value))
			}
			return b.answer(L, lua.LNil)
		},
		Set: func(L *lua.LState) int {
			if L.Get(3) == lua.LNil {
				return b.setStyle(L, name, lua.LNil)
			}
			return b.setStyle(L, name, lua.LString(text(L.Get(3))+"%"))
		},
	}
}

func camelCase(name string) string {
	words := strings.Split(strings.TrimPrefix(name, "-"), "-")
	for i, word := range words[1:] {
		words[i+1] = strings.ToUpper(word[:1]) + word[1:]
	}
	return strings.Join(words, "")
}

func signature(p *uss.Property) string {
	switch p.Field(&ui.Style{}).(type) {
	case *ui.Color:
		return "Color|string?"
	case *ui.Texture:
		return "Texture?"
	case *ui.Shift:
		return "Vector3|Vector2|string?"
	case *ui.Scale:
		return "Vector3|Vector2|number|string?"
	case *ui.Keyword:
		if p.Name == "display" {
			return "string|integer|boolean?"
		}
		if strings.HasPrefix(p.Name, "background-") {
			return "string|integer?"
		}
		return "string?"
	}
	return "number|string?"
}

func (b *binding) getStyle(L *lua.LState, p *uss.Property) int {
	h := self(L)
	style := h.Style()
	var value lua.LValue
	switch field := p.Field(&style).(type) {
	case *ui.Length:
		value = lengthValue(*field)
	case *ui.Color:
		value = values.New(L, values.Color(*field))
	case *ui.Keyword:
		value = lua.LString(*field)
	case *ui.Anchor:
		value = lua.LString(uss.TextAligns[*field])
	case *ui.Texture:
		value = h.image
	case *ui.Shift:
		value = values.New(L, values.Vector3{X: field.X.Value, Y: field.Y.Value})
	case *ui.Scale:
		value = values.New(L, values.Vector3{X: field.X, Y: field.Y, Z: 1})
	case *float64:
		value = lua.LNumber(*field)
	}
	return b.answer(L, value)
}

func lengthValue(length ui.Length) lua.LValue {
	switch length.Unit {
	case ui.Pixels:
		return lua.LNumber(length.Value)
	case ui.Percent:
		return lua.LString(vm.FormatNumber(length.Value) + "%")
	}
	return lua.LString("auto")
}

func (b *binding) setStyle(L *lua.LState, name string, value lua.LValue) int {
	h, targets := self(L), uss.Named[name]
	block := uss.Block{}
	color, isColor := values.As[values.Color](value)
	_, takesColor := targets[0].Field(&ui.Style{}).(*ui.Color)
	switch {
	case value == lua.LNil:
		for _, p := range targets {
			block[p] = nil
		}
	case name == "background-image":
		block[targets[0]] = b.texture(L, "Style.backgroundImage", value)
	case isColor && takesColor:
		for _, p := range targets {
			block[p] = uss.NewColor(color.R, color.G, color.B, color.A)
		}
	default:
		if err := block.Set(name, styleText(L, name, value), ""); err != nil {
			return api.Raisef(L, "Style.%s: %w", camelCase(name), err)
		}
	}
	if name == "background-image" {
		h.image = value
	}
	h.SetStyle(block)
	vm.Charge(L, styleWork*len(targets)+len(lua.LVAsString(value))/4)
	return 0
}

// styleText converts a Lua value to the text that a style sheet would use for the named property.
func styleText(L *lua.LState, name string, value lua.LValue) string {
	index, isNumber := value.(lua.LNumber)
	point, isPoint := values.AsPoint(value)
	keywords := uss.Named[name][0].Keywords()
	switch {
	case isPoint && (name == "translate" || name == "scale"):
		return vm.FormatNumber(point.X) + " " + vm.FormatNumber(point.Y)
	case isNumber && index >= 0 && index < lua.LNumber(len(keywords)):
		return keywords[int(index)] // Unity numbers the keywords in this order.
	case value == lua.LTrue:
		return "flex"
	case value == lua.LFalse:
		return "none"
	case !lua.LVCanConvToString(value):
		api.Raisef(L, "Style.%s cannot be a %s", camelCase(name), api.TypeName(value))
	case isNumber && strings.HasSuffix(name, "text-align") && index >= 0 && index <= lua.LNumber(ui.BottomRight):
		return uss.TextAligns[int(index)] // a TextAnchor
	}
	return text(value)
}
