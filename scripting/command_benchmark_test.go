package scripting_test

import (
	"testing"

	"github.com/tickwire/tickwire/scripting"
	"github.com/tickwire/tickwire/systems"
)

// BenchmarkCommand is the time of a player's command that succeeds, in ticks of a hundred.
func BenchmarkCommand(b *testing.B) {
	for _, command := range [][2]string{
		{"empty", ``},
		{"steer", `local at = hero.Position at.x, at.y = at.x + 1, at.y - 1`},
		{"buy", `player.Purse.gold = player.Purse.gold - math.random(3)
			World:Spawn({ Health = { current = 5 }, Position = { x = 1 } }):Despawn()
			Events:Emit("bought", 1) Players:NotifyOne(player, "bought")`},
		{"tag", `hero:Add("Purse", { gold = 1 }) hero:Remove("Purse")`},
		{"deal", `local cards = player.Purse.cards table.insert(cards, 1, table.remove(cards)) cards[2] = 7`},
		{"heal100", `for _, health in World:Query("Health") do health.current = health.current + 1 end`},
	} {
		b.Run(command[0], func(b *testing.B) { benchmarkCommand(b, command[1]) })
	}
}

func benchmarkCommand(b *testing.B, body string) {
	must := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	program, err := setup{script: `World:Component("Purse", { gold = "int", cards = { type = "int[]", default = { 1, 2, 3, 4, 5 } } })
		local hero
		World:OnStart(function() for _ = 1, 100 do hero = World:Spawn({ Health = {}, Position = {} }) end end)
		Players:OnJoin(function(player) player:Add("Purse") end)
		Commands:Define("act", { from = "player", run = function(_, player) ` + body + ` end })`}.compile()
	must(err)
	room := systems.NewRoom(systems.Config{})
	instance, err := program.Load(room, scripting.Config{})
	must(err)
	defer instance.Close()
	must(instance.Link())
	must(room.Start())
	player, err := room.Join(systems.Applicant{})
	must(err)
	for n := 1; b.Loop(); n++ {
		if room.Submit(player, systems.Request{Name: "act"}); n%100 == 0 {
			must(room.Tick())
			must(room.Results()[99].Err)
		}
	}
}
