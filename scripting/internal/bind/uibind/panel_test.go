package uibind_test

import (
	"io/fs"
	"maps"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/scripting/internal/bind/uibind"
	"github.com/tickwire/tickwire/scripting/internal/bind/uibind/dom"
	"github.com/tickwire/tickwire/scripting/internal/bind/values"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
	"github.com/tickwire/tickwire/scripting/ui"
)

type files = testkit.Files

const panel = `<ui:UXML xmlns:ui="UnityEngine.UIElements">
  <ui:VisualElement name="box">
    <ui:Button name="ok" text="OK"><ui:Label name="icon"/></ui:Button>
    <ui:TextField name="field" label="Name" value="Ash"/>
  </ui:VisualElement>
</ui:UXML>`

type script struct {
	*testing.T
	*dom.Tree
	seconds float64
	state   *vm.State
	posted  []postedCall
}

type postedCall struct {
	fn   *lua.LFunction
	args []lua.LValue
}

func newScript(t *testing.T, texts files) *script {
	folder := testkit.FS(files{"ui/panel.uxml": panel})
	maps.Copy(folder, testkit.FS(texts))
	s := &script{T: t, state: vm.New(vm.ModuleConfig())}
	t.Cleanup(s.state.Close)
	values.Open(s.state.L)
	logo := &lua.LUserData{Metatable: lua.LNil}
	s.state.L.SetGlobal("logo", logo)
	s.Tree = uibind.Bind(s.state.L, uibind.Hooks{
		ReadFile:         func(path string) ([]byte, error) { return fs.ReadFile(folder, path) },
		Post:             func(fn *lua.LFunction, args ...lua.LValue) { s.posted = append(s.posted, postedCall{fn, args}) },
		Mouse:            func() (x, y float64) { return 10, 20 },
		ScreenSize:       func() (width, height float64) { return 800, 600 },
		Seconds:          func() float64 { return s.seconds },
		IsConsoleVisible: func() bool { return true },
		Texture:          func(v lua.LValue) (ui.Texture, bool) { return ui.Texture{Path: "images/logo.png"}, v == logo },
	})
	return s
}

// withPanel has the panel open, and its elements in globals.
func withPanel(t *testing.T) *script {
	s := newScript(t, nil)
	s.run(`root = UI:BuildFromUxmlInteractive("ui/panel.uxml")
		box, ok, field = UI:Q(root, "box"), UI:Q(root, "ok"), UI:Q(root, "field")`)
	return s
}

const budget = 20_000_000

func (s *script) try(source string) error {
	posted := s.posted
	s.posted = nil
	for _, call := range posted {
		if _, err := s.state.Call(budget, call.fn, call.args...); err != nil {
			return err
		}
	}
	chunk, err := vm.Compile("main.lua", source)
	if err == nil {
		_, err = s.state.Call(budget, s.state.Load(chunk))
	}
	return err
}

func (s *script) run(source string) {
	s.Helper()
	if err := s.try(source); err != nil {
		s.Fatal(err)
	}
}

func (s *script) fails(source, want string) {
	s.Helper()
	if err := s.try(source); err == nil || !strings.Contains(err.Error(), want) {
		s.Errorf("%s\n got: %v\nwant: %s", source, err, want)
	}
}

func (s *script) find(name string) *ui.Element {
	s.Helper()
	e := ui.Find(s.Windows(), name)
	if e == nil {
		s.Fatalf("no element %q is on show", name)
	}
	return e
}

func px(n float64) ui.Length { return ui.Length{Value: n, Unit: ui.Pixels} }
