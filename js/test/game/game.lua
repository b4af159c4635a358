-- The game that the session's tests play. A command's number must be the next, so a lost or repeated one shows.
World:Component("Tally", { count = "int" })

World:OnStart(function() World:Spawn({ NetComponent = {}, Position = {}, Tally = {} }) end)

Players:OnJoin(function(player)
  if player.Player.name == "Nobody" then return false, "nobody may enter" end
  World:Spawn({ NetComponent = {}, Owner = { player = player }, Position = {}, Agent = {}, AgentInput = {} })
end)

Commands:Define("count", { from = "player", params = { n = "int" }, run = function(params)
  local counter = World:First("Tally")
  if params.n ~= counter.Tally.count + 1 then return false, "out of turn" end
  counter.Tally.count = params.n
  counter:Notify("counted", { n = params.n })
end })

Commands:Define("descend", { from = "player", run = function(_, player) Rooms:Create("cellar", { players = { player } }) end })
Commands:Define("go", { from = "player", params = { room = "string" }, run = function(params, player) Players:Move(player, params.room) end })
