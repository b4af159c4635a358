package systems_test

import (
	"testing"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/systems"
)

type news = []systems.Notification

// withSecret starts a game with two players, and an object that only the first sees.
func (g *game) withSecret() (insider, outsider, secret ecs.Entity) {
	g.start()
	insider, outsider = g.join(""), g.join("")
	return insider, outsider, g.Spawn(net{To: components.ToOwner}, owner{Player: insider})
}

func TestWhoHearsANotification(t *testing.T) {
	g := newGame(t, systems.Config{})
	insider, outsider, secret := g.withSecret()
	testkit.NoError(t, g.NotifyAbout(secret, "glow", 1))
	testkit.NoError(t, g.NotifyAbout(g.Spawn(), "unseen", nil))
	testkit.NoError(t, g.NotifyAll("dawn", nil))
	testkit.NoError(t, g.NotifyOne(outsider, "hint", "north"))
	testkit.ErrorContains(t, g.NotifyOne(secret, "hint", nil), "not a player")
	g.Step(1)
	alike(t, g.heard[insider], news{{Name: "glow", Entity: secret, Data: 1}, {Name: "dawn"}})
	alike(t, g.heard[outsider], news{{Name: "dawn"}, {Name: "hint", Data: "north"}})
	g.Step(1)
	testkit.Equal(t, len(g.heard), 0)
}

func TestUnseenEntitiesInANotificationAreMasked(t *testing.T) {
	g := newGame(t, systems.Config{})
	insider, outsider, secret := g.withSecret()
	data := map[string]any{"who": []any{secret, insider}}
	testkit.NoError(t, g.NotifyAll("found", data))
	g.Step(1)
	alike[any](t, g.heard[insider][0].Data, data)
	alike[any](t, g.heard[outsider][0].Data, map[string]any{"who": []any{nil, insider}})
}

func TestThoseWhoSawAnEntityHearOfItInTheTickOfItsDeath(t *testing.T) {
	g := newGame(t, systems.Config{})
	insider, _, secret := g.withSecret()
	g.Step(1)
	g.Despawn(secret)
	testkit.NoError(t, g.NotifyAbout(secret, "died", secret))
	g.Step(1)
	alike(t, g.heard, map[ecs.Entity]news{insider: {{Name: "died", Entity: secret, Data: secret}}})
	testkit.NoError(t, g.NotifyAbout(secret, "rots", nil))
	g.Step(1)
	testkit.Equal(t, len(g.heard), 0)
}

func TestACommandIsAnnouncedToThoseWhoSeeItsEntities(t *testing.T) {
	g := newGame(t, systems.Config{})
	testkit.NoError(t, systems.Define(g.Room.Room, systems.Command{Name: "say", From: systems.FromPlayer, Announce: true}, func(s *say, _ ecs.Entity) error {
		if s.Text == "rude" {
			return systems.Refusal("no")
		}
		g.Despawn(s.About)
		return nil
	}))
	insider, outsider, secret := g.withSecret()
	testkit.NoError(t, g.ask(insider, "say", ecs.Fields{"text": "bye", "about": secret}))
	alike(t, g.heard, map[ecs.Entity]news{insider: {{Name: "say", Data: ecs.Fields{"text": "bye", "about": secret}}}})
	testkit.NoError(t, g.ask(insider, "say", text("hello")))
	alike(t, g.heard[outsider], news{{Name: "say", Data: ecs.Fields{"text": "hello", "about": nil}}})
	testkit.ErrorContains(t, g.ask(insider, "say", text("rude")), "no")
	testkit.Equal(t, len(g.heard), 0)
}

func TestNotificationsHaveALimit(t *testing.T) {
	g := newGame(t, systems.Config{MaxWaitingEvents: 1})
	g.start()
	for range 2 {
		testkit.NoError(t, g.NotifyAll("a", nil))
		testkit.ErrorContains(t, g.NotifyAll("b", nil), "the limit is 1")
		g.Step(1)
	}
}

func TestThoseWhoWouldHaveSeenAnEntityHearOfItThoughItLastsNoTick(t *testing.T) {
	g := newGame(t, systems.Config{Sight: true})
	g.AddVisibilityRule(g.Builtins().Health.Component(), func(_, _ ecs.Entity) bool { return false })
	g.start()
	scout, ally, stranger := g.join(""), g.join(""), g.join("")
	red := components.Team{ID: 1}
	testkit.NoError(t, g.Builtins().Team.Add(scout, red))
	testkit.NoError(t, g.Builtins().Team.Add(ally, red))
	g.Spawn(position{}, components.Sight{Radius: 5}, owner{Player: scout})
	g.Views().Of(ally).SetHidden(g.World().Store("cellar"), true)
	for _, c := range []struct {
		name, store string
		values      []any
		hearers     []ecs.Entity
	}{
		{"public", "main", []any{net{}}, []ecs.Entity{scout, ally, stranger}},
		{"in a hidden store", "cellar", []any{net{}}, []ecs.Entity{scout, stranger}},
		{"not replicated", "main", []any{position{}}, nil},
		{"under a rule", "main", []any{net{}, health{}}, nil},
		{"for its owner", "main", []any{net{To: components.ToOwner}, owner{Player: ally}}, []ecs.Entity{ally}},
		{"for a team", "main", []any{net{To: components.ToTeam}, red}, []ecs.Entity{scout, ally}},
		{"in sight", "main", []any{net{}, position{X: 5}}, []ecs.Entity{scout, ally}},
		{"out of sight", "main", []any{net{}, position{X: 5.1}, owner{Player: stranger}}, []ecs.Entity{stranger}},
	} {
		for _, despawnsFirst := range []bool{false, true} {
			spark, err := g.World().Store(c.store).Spawn(nil, c.values...)
			testkit.NoError(t, err)
			if despawnsFirst {
				g.Despawn(spark)
			}
			testkit.NoError(t, g.NotifyAbout(spark, c.name, spark))
			g.World().Despawn(spark)
			g.Step(1)
			want := map[ecs.Entity]news{}
			for _, player := range c.hearers {
				want[player] = news{{Name: c.name, Entity: spark, Data: spark}}
			}
			alike(t, g.heard, want)
		}
	}
}

func TestNobodyHearsOfAnEntityThatIsHiddenAfterTheNotification(t *testing.T) {
	g := newGame(t, systems.Config{})
	g.withSecret()
	thief := g.Spawn(net{})
	testkit.NoError(t, g.NotifyAbout(thief, "sneaks", nil))
	g.Builtins().Net.Remove(thief)
	g.Step(1)
	testkit.Equal(t, len(g.heard), 0)
}

func TestAJoinDoesNotSilenceTheNewsOfADeath(t *testing.T) {
	g := newGame(t, systems.Config{})
	testkit.NoError(t, systems.Define(g.Room.Room, systems.Command{Name: "say", From: systems.FromPlayer}, func(*say, ecs.Entity) error { return nil }))
	systems.OnRemoved(g.Room.Room, func(e ecs.Entity, _ *health) error { return g.NotifyAbout(e, "died", nil) })
	insider, outsider, secret := g.withSecret()
	testkit.NoError(t, g.Builtins().Health.Add(secret, health{}))
	statue := g.Spawn(net{}, health{})
	g.Step(1)
	g.Despawn(secret)
	g.Despawn(statue)
	testkit.NoError(t, g.ask(g.join(""), "say", ecs.Fields{"text": "hello", "about": outsider}))
	testkit.Equal(t, len(g.heard[insider]), 2)
	alike(t, g.heard[outsider], news{{Name: "died", Entity: statue}})
}
