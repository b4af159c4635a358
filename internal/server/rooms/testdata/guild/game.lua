World:Component("Bag", { items = "string[]" })

Players:OnJoin(function(player)
  World:Spawn({ NetComponent = { to = "owner" }, Bag = {}, Owner = { player = player } })
end)

Commands:Define("deliver", { params = { to = "entity", item = "string" }, run = function(params)
  for _, bag in params.to:Owned("Bag") do table.insert(bag.items, params.item) end
end })

-- One item comes at once, and a second waits for half a minute of the room's time.
Commands:Define("order", { from = "player", params = { item = "string" }, run = function(params, player)
  Commands:Send("deliver", { to = player, item = params.item })
  Commands:Send("deliver", { to = player, item = "late " .. params.item }, { delay = 30 })
end })
