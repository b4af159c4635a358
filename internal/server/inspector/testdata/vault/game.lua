-- Each player has a chest with a field for every audience.
World:Component("Chest", {
  label = "string",
  gold = { type = "int", send = "owner" },
  code = { type = "string", send = "never" },
  key = "entity",
})
World:Component("Key", { teeth = "int[]" })

Players:OnJoin(function(player)
  local key = World:Spawn({ Key = { teeth = { 1, 2, 3, 4, 5, 6, 7, 8, 9 } } })
  World:Spawn({
    NetComponent = {},
    Owner = { player = player },
    Chest = { label = "Oak of " .. player.Player.name, gold = 5, code = "sesame", key = key },
  })
end)

Commands:Define("pay", {
  from = "player",
  params = { gold = { type = "int", min = 1 } },
  run = function(params, player)
    for _, chest in player:Owned("Chest") do
      chest.gold = chest.gold + params.gold
    end
  end,
})

Commands:Define("relabel", {
  params = { chest = "entity", label = "string" },
  run = function(params) params.chest.Chest.label = params.label end,
})

local function jam(lock)
  error("jammed by " .. lock)
end

Commands:Define("force", {
  params = { lock = "string" },
  run = function(params) jam(params.lock) end,
})
