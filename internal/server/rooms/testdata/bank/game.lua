World:Component("Purse", { gold = { type = "int", default = 10 } }, { profile = true })
World:Component("Chest", { gold = "int", status = "int" })

World:OnStart(function()
  World:Spawn({ NetComponent = {}, Chest = { gold = Room.Options.gold } })
end)

Players:OnJoin(function(player, options, moved)
  if Room.Name == "forbidden" then return false, "keep out" end
  if Room.Name == "trap" then
    player.Purse.gold = player.Purse.gold - 1
    Boards:Submit("dropped", player, 1, "sum")
    Players:Ban(player, "trespassing", 3)
  end
end)

local function command(name, params, run)
  Commands:Define(name, { from = "player", params = params, run = run })
end

command("drop", { gold = "int" }, function(params, player)
  player.Purse.gold = player.Purse.gold - params.gold
  for _, chest in World:Query("Chest") do chest.gold = chest.gold + params.gold end
  Boards:Submit("dropped", player, params.gold, "sum")
end)

command("go", { room = "string" }, function(params, player) Players:Move(player, params.room) end)

command("delve", { gold = "int" }, function(params, player)
  player.Purse.gold = player.Purse.gold - params.gold
  Rooms:Create("vault", { players = { player }, options = { gold = params.gold } })
end)

command("build", {}, function() Rooms:Create("vault") end)

command("loot", {}, function(_, player)
  for _, chest in World:Query("Chest") do player.Purse.gold = player.Purse.gold + chest.gold end
  Players:Move(player, "main")
  Room:Close("looted")
end)

command("close", {}, function() Room:Close("closing time") end)
command("cheat", {}, function(_, player) Players:Ban(player, "cheating", 3) end)
command("show", {}, function() World:Spawn({ NetComponent = {}, Leaderboard = { board = "dropped", size = 3 } }) end)
command("pay", {}, function() Services:Post("shop", "/pay", {}, { reply = "paid" }) end)

Commands:Define("paid", { params = { status = "int" }, run = function(params)
  for _, chest in World:Query("Chest") do chest.status = params.status + 1 end
end })
