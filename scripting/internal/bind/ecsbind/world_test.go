package ecsbind

import (
	"reflect"
	"runtime"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/scripting/internal/bind/api"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
)

type Unit struct {
	Open, Secret int32
	Target       ecs.Entity
	Path         []int32
}

func TestAPlayerSeesOnlyWhatTheHooksAllow(t *testing.T) {
	world := ecs.NewWorld(ecs.Config{})
	hidden, _ := world.Spawn(nil, Unit{})
	seen, err := world.Spawn(nil, Unit{1, 2, hidden, []int32{3}})
	if err != nil {
		t.Fatal(err)
	}
	w := New(world, Hooks{
		Sees:  func(e ecs.Entity) bool { return e != hidden },
		Reads: func(_ ecs.Entity, _ *ecs.Component, f *ecs.Field) bool { return f.Name != "secret" },
		List:  func(*ecs.Component) []ecs.Entity { return []ecs.Entity{seen} },
		Step:  func() uint64 { return 1 },
	})
	state, open := vm.New(vm.Config{}), func(*lua.LState, string, api.Phase) {}
	defer state.Close()
	w.WorldClass().Bind(state.L, open)
	w.Open(state.L, w.EntityClass().Bind(state.L, open), w.StoreClass().Bind(state.L, open))
	state.L.SetGlobal("hidden", w.Entity(hidden))
	run := func(script string) error {
		chunk, err := vm.Compile("main.lua", `local e = World:First("Unit") local unit = e.Unit `+script)
		if err == nil {
			_, err = state.Call(10_000, state.Load(chunk))
		}
		return err
	}
	if err := run(`assert(unit.open == 1 and unit.secret == nil and unit.target == nil and World:Count() == 1)
		for name in pairs(unit) do assert(name ~= "secret") end
		for other in World:Query() do assert(other == e) end
		assert(not (hidden:IsAlive() or hidden.Unit or hidden.store or hidden:Has("Unit")))`); err != nil {
		t.Error(err)
	}
	for _, edit := range []string{
		`unit.open = 2`, `unit.path[1] = 2`, `table.insert(unit.path, 1)`, `table.remove(unit.path)`, `table.sort(unit.path)`,
		`e:Add("Unit")`, `e:Remove("Unit")`, `e:Despawn()`, `World:Spawn({})`, `World:Store("main"):Clear()`,
	} {
		if err := run(edit); err == nil || !strings.Contains(err.Error(), "read-only") {
			t.Errorf("%s: got %v", edit, err)
		}
	}
}

func TestHandlesOfTheDeadAreForgotten(t *testing.T) {
	world := ecs.NewWorld(ecs.Config{})
	w := New(world, Hooks{})
	for n := range 20_000 {
		e, _ := world.Spawn(nil)
		w.Entity(e)
		if world.Despawn(e); n%1000 == 0 {
			runtime.GC()
		}
	}
	if n := len(w.handles.others.objects) + len(w.handles.latest); n > 5000 {
		t.Errorf("%d handles are remembered", n)
	}
}

func TestAKeptHandleOutlivesItsEntity(t *testing.T) {
	world := ecs.NewWorld(ecs.Config{})
	w, kept := New(world, Hooks{}), map[ecs.Entity]lua.LValue{}
	for n := range 2000 {
		e, _ := world.Spawn(nil)
		if handle := w.Entity(e); n%13 == 0 {
			kept[e] = handle
		}
		if world.Despawn(e); n%500 == 0 {
			runtime.GC()
		}
	}
	for e, handle := range kept {
		if w.Entity(e) != handle {
			t.Fatalf("entity %d has a second handle", e)
		}
	}
}

// A script's memory counts a kept handle and a kept component value alike.
func TestAKeptHandlePinsNoMoreThanAKeptValue(t *testing.T) {
	const kept, apart = 100, 16
	world := ecs.NewWorld(ecs.Config{})
	w, handles := New(world, Hooks{}), []lua.LValue{}
	for n := range kept * apart {
		e, _ := world.Spawn(nil)
		if handle := w.Entity(e); n%apart == apart-1 {
			handles = append(handles, handle)
		}
		world.Despawn(e)
	}
	runtime.GC()
	var pinned uintptr
	for e := range w.handles.others.objects {
		if w.handles.find(e) != nil {
			pinned += reflect.TypeFor[handle]().Size()
		}
	}
	if most := reflect.TypeFor[[valueBatch]value]().Size(); pinned/kept > most {
		t.Errorf("a handle pins %d bytes, and a value %d", pinned/kept, most)
	}
	runtime.KeepAlive(handles)
}
