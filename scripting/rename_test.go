package scripting_test

import (
	"testing"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/systems"
)

func TestOnRenameMayChangeOrRefuseAName(t *testing.T) {
	g := start(t, `Players:OnRename(function(player, old)
		local name = player.Player.name
		if name == "admin" then return false, "that name is taken" end
		player.Player.name = old .. " " .. name
		if name == "bug" then player:Add("Health") error("oops") end
	end)`)
	player := g.join("Ann")
	rename := func(to string) error { return g.ask(player, systems.RenameCommand, ecs.Fields{"name": to}) }
	testkit.NoError(t, rename("Lee"))
	testkit.ErrorContains(t, rename("admin"), "that name is taken")

	g.Submit(player, systems.Request{Name: systems.RenameCommand, Params: ecs.Fields{"name": "bug"}})
	testkit.ErrorContains(t, g.Tick(), "oops")
	testkit.Equal(t, g.Builtins().Player.Get(player).Name, "Ann Lee")
	testkit.Equal(t, g.Builtins().Health.Get(player) == nil, true)
}
