package scripting_test

import (
	"testing"

	"github.com/tickwire/tickwire/ecs"
)

// Each loop below fits its budget only if a query costs far less than the 30,000 entities around it.
func TestAQueryPaysForWhatItVisits(t *testing.T) {
	for name, body := range map[string]string{
		"break at once":          `for e in World:Query("Health") do n = n + 1 break end`,
		"despawn one and break":  `for e in World:Query("Health") do n = n + 1 e:Despawn() break end`,
		"in a store":             `for e in World:Store("main"):Query("Health") do n = n + 1 break end`,
		"First and Count":        `if World:First("Health") and World:Count("Health") == 30000 then n = n + 1 end`,
		"one owned among many":   `for e in player:Owned("Team") do n = n + 1 end`,
		"owned, while they grow": `World:Spawn({ Owner = { player = player } }) for e in player:Owned("Team") do n = n + 1 end`,
		"the first of all owned": `for e in player:Owned("Health") do n = n + 1 break end`,
	} {
		t.Run(name, func(t *testing.T) {
			g := setup{instructions: 200_000, script: `
				local player
				Players:OnJoin(function(p) player = p end)
				World:OnStart(function()
					for i = 1, 30000 do World:Spawn({ Health = {}, Owner = {} }) end
					World:Spawn({ Team = {}, Owner = {} })
				end)
				World:System("ask", { run = function()
					local n = 0
					for i = 1, 500 do ` + body + ` end
					print(n)
				end })`}.start(t)
			player := g.join("ann")
			for table := range g.World().Query(ecs.Filter{}).Tables() {
				owners := g.Builtins().Owner.Column(table)
				for i := range owners {
					owners[i].Player = player
				}
			}
			g.ticks(1).wantPrinted("500")
		})
	}
}

func TestOwnedSkipsWhatHasChangedHands(t *testing.T) {
	g := start(t, `Players:OnJoin(function(p)
		local kept, given = World:Spawn({ Owner = { player = p } }), World:Spawn({ Owner = { player = p } })
		for e in p:Owned() do
			given.Owner.player = nil
			print(e == kept)
		end
	end)`)
	g.join("ann")
	g.wantPrinted("true")
}
