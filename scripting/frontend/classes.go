package frontend

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/bind/uibind"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

// Classes is for Tickwire's own packages. It describes all that only main.lua has, UI and
// Storage included, for the reference and editor definitions. The members cannot be run.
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
		in.inputActionsClass(), in.actionClass(), in.localizationClass(),
		in.imguiClass(), in.windowClass(), textAnchorClass(), in.screenClass(),
		in.camerasClass(), in.cameraClass(),
		in.texturesClass(), textureClass(), in.soundsClass(), soundClass(),
	}
}

func (in *instance) localizationClass() api.Class {
	return api.Class{Name: "Localization", Doc: "The texts of localization.csv.", Global: true, Members: []api.Member{
		{Name: "GetTranslation", Signature: "(key: string): string", Doc: "The text in the player's language, else in English, else the key.", Run: func(L *lua.LState) int {
			key := L.CheckString(2)
			vm.Charge(L, lookupCost+len(key)/bytesPerInstruction)
			return api.Result(L, lua.LString(in.module.Translate(in.runner.host.Language(), key)))
		}},
	}}
}

// bind runs before any script does.
func (in *instance) bind() {
	r, L := in.runner, in.half.State.L
	in.metas = in.half.Bind(in.classes()...)
	for _, declared := range in.module.Actions {
		a := &action{Action: declared}
		a.object = in.object("InputAction", a)
		in.actions = append(in.actions, a)
	}
	in.mainObject = in.cameraObject(in.main)
	in.panel = Panel{Module: in.module.Name, Media: in.mediaOf, Tree: uibind.Bind(L, uibind.Hooks{
		ReadFile:   in.module.File,
		Post:       in.half.Callbacks.Post,
		Mouse:      func() (x, y float64) { return r.input.MouseX, r.input.MouseY },
		ScreenSize: func() (width, height float64) { return float64(r.screen.Width), float64(r.screen.Height) },
		Texture:    uiTexture,
	})}
	L.SetGlobal("require", L.NewClosure(in.require, L.GetGlobal("require")))
}

func (in *instance) object(class string, value any) lua.LValue {
	return api.NewObject(in.metas[class], value)
}
