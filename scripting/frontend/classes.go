package frontend

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/bind/uibind"
	"github.com/tickwire/tickwire/scripting/internal/bind/uibind/dom"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// Classes is for Tickwire's own packages. It describes the Lua classes that only main.lua has, including UI and
// Storage, for the API reference and for editors. The members of the returned classes cannot be run.
func Classes() []api.Class {
	storage := api.Class{Name: "Storage", Global: true, Doc: "A plain table that lasts between runs. It holds what Network:SendTable can carry, up to 1 MiB."}
	classes := append(append(new(instance).classes(), storage), uibind.Classes()...)
	for i := range classes {
		classes[i].Side = api.Client
	}
	return classes
}

func (in *instance) classes() []api.Class {
	return []api.Class{
		in.actions.class(), in.actions.actionClass(), in.localizationClass(),
		in.canvas.class(), in.canvas.windowClass(), textAnchorClass(), in.canvas.screenClass(),
		in.cameras.class(), in.cameras.cameraClass(),
		in.media.texturesClass(), textureClass(), in.media.soundsClass(), soundClass(),
	}
}

func (in *instance) localizationClass() api.Class {
	return api.Class{Name: "Localization", Doc: "The texts of localization.csv.", Global: true, Members: []api.Member{
		{Name: "GetTranslation", Signature: "(key: string): string", Doc: "The text in the player's language, else in English, else the key.", Run: func(L *lua.LState) int {
			key := L.CheckString(2)
			vm.Charge(L, lookupCost+len(key)/bytesPerInstruction)
			return api.Result(L, lua.LString(in.module.Translate(in.host.Language(), key)))
		}},
	}}
}

// bind adds the API that only main.lua has. It must be called before the script's first step.
func (in *instance) bind() {
	L := in.script.State.L
	in.metatables = in.script.Bind(in.classes()...)
	in.actions.declare()
	in.cameras.mainObject = in.cameras.wrap(in.cameras.main)
	tree := uibind.Bind(L, uibind.Hooks{
		ReadFile:         in.module.File,
		Post:             in.script.Callbacks.Post,
		Mouse:            func() (x, y float64) { return in.input.MouseX, in.input.MouseY },
		ScreenSize:       func() (width, height float64) { return float64(in.screen.Width), float64(in.screen.Height) },
		Texture:          uiTexture,
		Seconds:          func() float64 { return in.now.Seconds() },
		IsConsoleVisible: func() bool { return in.input.ConsoleVisible },
	})
	in.panel = Panel{Module: in.module.Name, Media: in.media.idOf, Tree: tree, Feedback: tree}
	L.SetGlobal("require", L.NewClosure(in.loader.require, L.GetGlobal("require")))
}

// locksInput reports whether the instance has opened a window that quiets the actions of other modules.
func (in *instance) locksInput() bool { return in.panel.Tree.(*dom.Tree).HasMode(dom.LocksInput) }
