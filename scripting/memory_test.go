package scripting_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/scripting"
	"github.com/tickwire/tickwire/scripting/internal/lua/vm"
	"github.com/tickwire/tickwire/systems"
)

func TestWhatOnlyARuleHoldsIsLive(t *testing.T) {
	program, err := scripting.Compile([]scripting.Source{{Name: "game.lua", Text: `
		local hoard = {}
		local count = coroutine.wrap(function() for n = 1, 99 do coroutine.yield(n) end end)
		World:System("hoard", { run = function() hoard[#hoard + 1] = ("x"):rep(300000) end })
		World:System("collect", { run = function() collectgarbage() end })
		World:System("count", { run = function() print(count()) end })`}}, nil)
	if err != nil {
		t.Fatal(err)
	}
	var printed []string
	room := systems.NewRoom(systems.Config{})
	instance, err := program.Load(room, scripting.Config{MemoryMiB: 1, Print: func(line string) { printed = append(printed, line) }})
	if err != nil {
		t.Fatal(err)
	}
	defer instance.Close()
	if err := errors.Join(instance.Link(), room.Start()); err != nil {
		t.Fatal(err)
	}
	for range 5 {
		err = errors.Join(err, room.Tick())
	}
	if got := strings.Join(printed, " "); got != "1 2 3 4 5" || !errors.Is(err, vm.ErrMemory) {
		t.Errorf("printed %q, with the error %v", got, err)
	}
}

func TestStoresCountAgainstTheMemoryCap(t *testing.T) {
	program, err := scripting.Compile([]scripting.Source{{Name: "game.lua", Text: `
		for i = 1, 100 do World:Store(("x"):rep(60000) .. i) end`}}, nil)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := program.Load(systems.NewRoom(systems.Config{}), scripting.Config{MemoryMiB: 1}); !errors.Is(err, vm.ErrMemory) {
		t.Errorf("6 MB of stores' names gave the error %v", err)
	}
}
