package systems_test

import (
	"strings"
	"testing"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/systems"
)

func TestAPlayerIsRenamedOnlyIfTheGameAgrees(t *testing.T) {
	g := newGame(t, systems.Config{})
	g.start()
	player := g.join("")
	name := func() string { return g.Builtins().Player.Get(player).Name }
	rename := func(to string) error { return g.ask(player, systems.RenameCommand, ecs.Fields{"name": to}) }
	testkit.ErrorContains(t, rename("Ann"), "only when a player joins")

	testkit.NoError(t, g.OnRename(func(_ ecs.Entity, oldName string) error {
		if name() == "admin" {
			return systems.Refusal("that name is taken")
		}
		return g.note(oldName, "is", name())
	}))
	testkit.NoError(t, rename("Ann"))
	testkit.NoError(t, rename("Ann"))
	testkit.ErrorContains(t, rename("admin"), "that name is taken")
	testkit.ErrorContains(t, rename("a\nb"), "without control characters")
	testkit.ErrorContains(t, rename(strings.Repeat("é", 65)), "at most 64 characters")
	testkit.Equal(t, name(), "Ann")
	g.noted("player is Ann")
}
