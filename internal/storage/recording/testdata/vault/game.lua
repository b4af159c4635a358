-- The game of the fixtures in ../version*. They were made with it, so it never changes.
-- Its numbers are exact, and so the same on every processor.
World:Component("Vault", {
  open = "bool", gold = "int", weight = "float", worth = "double", motto = "string",
  metal = { type = "enum", values = { "tin", "iron" } }, key = "entity", rolls = "int[]",
})
World:Component("Bag", { items = "string[]" })
World:Component("Key")

World:OnStart(function()
  World:Spawn({ Key = {} }):Despawn() -- leaves a used id behind
  local key = World:Store("secrets"):Spawn({ NetComponent = {}, Key = {} })
  World:Spawn({ NetComponent = {}, Vault = { gold = -7, weight = 1.5, worth = 2 ^ 40, motto = "złoto", metal = "iron", key = key } })
  Commands:Send("unlock", { vault = World:First("Vault"), gold = 100 }, { delay = 1.5 })
end)

Players:OnJoin(function(player, options)
  World:Spawn({ NetComponent = {}, Owner = { player = player }, Bag = { items = { options.heirloom } } })
  World:Store("secrets"):Hide(player)
end)

Commands:Define("unlock", {
  params = { vault = "entity", gold = "int" },
  run = function(params)
    local vault = params.vault.Vault
    vault.open, vault.gold = true, vault.gold + params.gold
  end,
})

Commands:Define("take", {
  from = "player",
  params = { item = "string" },
  run = function(params, player)
    for _, bag in player:Owned("Bag") do table.insert(bag.items, params.item) end
  end,
})

World:System("roll", { query = "Vault", every = 20, each = function(vault) table.insert(vault.rolls, math.random(1000)) end })
