package netsync_test

import (
	"bytes"
	"testing"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/bots/stepclient"
	"github.com/tickwire/tickwire/internal/testkit"
)

// Card has a field for each audience, and one that only Go code knows of.
type Card struct {
	Back   string
	Suit   int32 `net:"team"`
	Rank   int32 `net:"owner"`
	Odds   int32 `net:"never"`
	marked bool
}

func (g *game) defineCard(name string, base *ecs.Template, card Card) *ecs.Template {
	g.T.Helper()
	asset, err := g.world.DefineAsset(name, "", net{}, card)
	testkit.NoError(g.T, err)
	asset.SetBase(base)
	return asset
}

func (g *game) stamp(asset *ecs.Template, values ...any) ecs.Entity {
	g.T.Helper()
	e, err := g.world.Spawn(asset, values...)
	testkit.NoError(g.T, err)
	return e
}

func assetNames(e ecs.Entity, peers ...*stepclient.Peer) (names []string) {
	for _, p := range peers {
		names = append(names, p.World().AssetOf(e).Name())
	}
	return names
}

func TestAssetsThatAPlayerCannotTellApartHaveOneName(t *testing.T) {
	g := plainGame(t)
	card := g.defineCard("card", nil, Card{})
	spade := g.defineCard("spade", card, Card{Suit: 1})
	g.defineCard("ace", spade, Card{Suit: 1, Rank: 1})
	g.defineCard("two", spade, Card{Suit: 1, Rank: 2})
	g.defineCard("joker", card, Card{Rank: 9}).SetPublic(true)
	g.defineCard("red", card, Card{Back: "red", Rank: 1})
	g.defineCard("twin", nil, Card{Back: "twin"})
	g.defineCard("other twin", nil, Card{Back: "twin"})
	g.defineCard("fair", nil, Card{Back: "die"})
	g.defineCard("loaded", nil, Card{Back: "die", Odds: 6})
	g.defineCard("marked", g.defineCard("plain", nil, Card{Back: "blue"}), Card{Back: "blue", marked: true})
	holder, mate, opponent := g.join(), g.join(), g.join()
	testkit.NoError(t, g.world.Add(holder.Player(), components.Team{ID: 1}))
	testkit.NoError(t, g.world.Add(mate.Player(), components.Team{ID: 1}))
	for name, want := range map[string][]string{
		"card":   {"card", "card", "card"},
		"ace":    {"ace", "spade", "card"},
		"joker":  {"joker", "joker", "joker"},
		"red":    {"red", "red", "red"},
		"twin":   {"twin", "twin", "twin"},
		"loaded": {"", "", ""},
		"marked": {"plain", "plain", "plain"},
	} {
		asset, err := g.world.Asset(name)
		testkit.NoError(t, err)
		e := g.stamp(asset, owner{Player: holder.Player()})
		g.Step(1)
		testkit.DeepEqual(t, assetNames(e, holder, mate, opponent), want)
	}
}

func TestAnAssetsNameFollowsItsOwnerAndItsTeam(t *testing.T) {
	g := plainGame(t)
	ace := g.defineCard("ace_of_spades", nil, Card{Suit: 1})
	g.defineCard("ace_of_clubs", nil, Card{Suit: 2})
	alice, bob := g.join(), g.join()
	heard := newWitness(t, alice) // it fails if handlers hear the card go and come
	card := g.stamp(ace)
	for _, step := range []struct {
		to    ecs.Entity
		value any
		want  []string
	}{
		{card, health{}, []string{"", ""}},
		{card, owner{Player: alice.Player()}, []string{"ace_of_spades", ""}},
		{card, owner{Player: bob.Player()}, []string{"", "ace_of_spades"}},
		{bob.Player(), components.Team{ID: 1}, []string{"", "ace_of_spades"}},
		{alice.Player(), components.Team{ID: 1}, []string{"ace_of_spades", "ace_of_spades"}},
		{card, components.Team{ID: 2}, []string{"", "ace_of_spades"}},
	} {
		testkit.NoError(t, g.world.Add(step.to, step.value))
		g.Step(1)
		heard.check()
		testkit.DeepEqual(t, assetNames(card, alice, bob), step.want)
	}
	testkit.DeepEqual(t, alice.Keyframes, 1)
}

func TestAWithheldNameIsInNoFrame(t *testing.T) {
	g := plainGame(t)
	ace := g.defineCard("Zq", nil, Card{Rank: 1})
	g.defineCard("two", nil, Card{Rank: 2})
	alice, bob := g.join(), g.join()
	g.Stall(alice)
	g.Stall(bob)
	g.stamp(ace, owner{Player: alice.Player()})
	g.Step(1)
	isNamed := func(p *stepclient.Peer) bool { return bytes.Contains(bytes.Join(p.Frames(), nil), []byte("Zq")) }
	testkit.DeepEqual(t, []bool{isNamed(alice), isNamed(bob)}, []bool{true, false})
}

func TestNamesFollowTheAssetsThatThereAre(t *testing.T) {
	g := plainGame(t)
	ace := g.defineCard("ace", nil, Card{Rank: 1})
	p, card := g.join(), g.stamp(ace)
	for _, step := range []struct {
		change    func()
		name      string
		keyframes int
	}{
		{func() {}, "ace", 1},
		{func() { g.defineCard("two", nil, Card{Rank: 2}) }, "", 2},
		{func() { g.defineCard("three", nil, Card{Rank: 3}) }, "", 2},
		{func() { ace.SetPublic(true) }, "ace", 3},
	} {
		step.change()
		g.Step(1)
		testkit.DeepEqual(t, []any{assetNames(card, p)[0], p.Keyframes}, []any{step.name, step.keyframes})
	}
}
