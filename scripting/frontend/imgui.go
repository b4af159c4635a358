package frontend

import (
	"math"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/bind/uibind"
	"github.com/tickwire/tickwire/scripting/internal/bind/values"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
	"github.com/tickwire/tickwire/scripting/ui"
)

const (
	defaultTextSize = 16
	maxTextSize     = 1024
	maxPixel        = 1 << 20
)

var (
	white       = ui.Color{R: 1, G: 1, B: 1, A: 1}
	anchorNames = []string{
		"UpperLeft", "UpperCenter", "UpperRight", "MiddleLeft", "MiddleCenter", "MiddleRight", "LowerLeft", "LowerCenter", "LowerRight",
	}
)

func textAnchorClass() api.Class {
	class := api.Class{Name: "TextAnchor", Doc: "Where text stands in its rectangle.", Global: true}
	for i, name := range anchorNames {
		class.Members = append(class.Members, api.Member{Name: name, Signature: "integer", Doc: "Is " + vm.FormatNumber(float64(i)) + ".",
			Run: func(L *lua.LState) int { return api.Number(L, i) }})
	}
	return class
}

func (c *canvas) screenClass() api.Class {
	return api.Class{Name: "Screen", Doc: "The player's screen.", Global: true, Members: []api.Member{
		{Name: "Width", Signature: "number", Doc: "In pixels.", Run: func(L *lua.LState) int { return api.Number(L, c.screen.Width) }},
		{Name: "Height", Signature: "number", Doc: "In pixels.", Run: func(L *lua.LState) int { return api.Number(L, c.screen.Height) }},
	}}
}

func (c *canvas) class() api.Class {
	return api.Class{Name: "ImGui", Doc: "Draws on the screen, for one frame.", Global: true, Members: append(c.drawMembers(), api.Member{
		Name: "AddImGuiWindow", Signature: "(id: string|number, title: string, rect: Rect): ImGuiWindow",
		Doc: "Returns the window of this id. It shows in each frame that adds it or draws in it.", Run: c.addWindow,
	})}
}

func (c *canvas) windowClass() api.Class {
	return api.Class{Name: "ImGuiWindow", Doc: "Draws below a title bar, from the content's top left.", Members: append(c.drawMembers(), api.Member{
		Name: "GetContentRenderSize", Signature: "(): Vector2", Doc: "The size of the content, in pixels.", Run: func(L *lua.LState) int {
			area := c.area(c.surface(L))
			return api.Result(L, values.New(L, values.Vector2{X: float64(area.Width), Y: float64(area.Height)}))
		},
	}, api.Member{
		Name: "SetVisibilityTypes", Signature: "(types: integer[]): boolean", Doc: "Hides it unless the list has WindowVisibilityType.Match.", Run: func(L *lua.LState) int {
			c.surface(L).unwanted = !uibind.ShowsInMatch(L, 2)
			return api.Result(L, lua.LTrue)
		},
	})}
}

func (c *canvas) drawMembers() []api.Member {
	const style = "size?: number, color?: Color, anchor?: integer)"
	member := func(name, signature, doc string, read func(*lua.LState) Draw) api.Member {
		return api.Member{Name: name, Signature: signature, Doc: doc, Run: func(L *lua.LState) int { return c.draw(L, read(L)) }}
	}
	return []api.Member{
		member("DrawText", "(text: any, rect: Rect, "+style, "Draws text in a rectangle.", func(L *lua.LState) Draw {
			return styledText(L, rectAt(L, 3))
		}),
		member("DrawTextPos", "(text: any, position: Vector2, "+style, "Draws text at a pixel, counted from the top left.", func(L *lua.LState) Draw {
			at := values.CheckPoint(L, 3)
			return styledText(L, Rect{X: pixel(at.X), Y: pixel(at.Y)})
		}),
		member("DrawTextUV", "(text: any, uv: Vector2, "+style, "Draws text at a place from 0 to 1, counted from the bottom left.", func(L *lua.LState) Draw {
			at, area := values.CheckPoint(L, 3), c.area(c.surface(L))
			return styledText(L, Rect{X: pixel(at.X * float64(area.Width)), Y: pixel((1 - at.Y) * float64(area.Height))})
		}),
		member("DrawDebugText", "(text: any)", "Draws text at the top left, below this frame's earlier debug text.", c.debugText),
		member("DrawRect", "(rect: Rect, color?: Color)", "Fills a rectangle.", func(L *lua.LState) Draw {
			return Draw{Kind: DrawRect, Rect: rectAt(L, 2), Color: colorAt(L, 3)}
		}),
		member("DrawCircle", "(center: Vector2, radius: number, color?: Color, thickness?: number)", "Draws a circle, filled unless it has a thickness.", circle),
		member("DrawTexture", "(texture: Texture, rect?: Rect)", "Stretches a texture over a rectangle, or over everything.", func(L *lua.LState) Draw {
			return Draw{Kind: DrawTexture, Texture: objectAt[texture](L, 2, "Texture").id, Rect: c.rectOrAll(L, 3), Color: white}
		}),
		member("DrawTextureColor", "(texture: Texture, color: Color, rect?: Rect)", "DrawTexture with a tint.", func(L *lua.LState) Draw {
			return Draw{Kind: DrawTexture, Texture: objectAt[texture](L, 2, "Texture").id, Color: colorAt(L, 3), Rect: c.rectOrAll(L, 4)}
		}),
	}
}

func styledText(L *lua.LState, rect Rect) Draw {
	anchor := float64(L.OptNumber(6, 0))
	if anchor != math.Trunc(clamp(anchor, 0, float64(len(anchorNames)-1))) {
		api.Raisef(L, "the anchor must be a TextAnchor, from 0 to 8, not %s", vm.FormatNumber(anchor))
	}
	size := clamp(float64(L.OptNumber(4, defaultTextSize)), 0, maxTextSize)
	return Draw{Kind: DrawText, Text: textAt(L, 2), Rect: rect, Size: float32(size), Color: colorAt(L, 5), Anchor: ui.Anchor(anchor)}
}

func (c *canvas) debugText(L *lua.LState) Draw {
	const margin, lineHeight = 8, 20
	text, s := textAt(L, 2), c.surface(L)
	top := margin + lineHeight*s.debugLines
	s.debugLines += 1 + strings.Count(text, "\n")
	return Draw{Kind: DrawText, Text: text, Rect: Rect{X: margin, Y: float32(top)}, Size: defaultTextSize, Color: white}
}

func circle(L *lua.LState) Draw {
	at, radius := values.CheckPoint(L, 2), clamp(float64(L.CheckNumber(3)), 0, maxPixel)
	return Draw{
		Kind: DrawCircle, Rect: Rect{pixel(at.X - radius), pixel(at.Y - radius), pixel(2 * radius), pixel(2 * radius)},
		Color: colorAt(L, 4), Size: float32(clamp(float64(L.OptNumber(5, 0)), 0, radius)),
	}
}
