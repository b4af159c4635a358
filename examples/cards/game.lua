-- Crazy Eights for two to four. Match the pile's suit or rank, or play an eight; the first empty hand wins.
--
--   tickwire serve examples/cards --data saves
--
-- Each room is a table: add ?room=* to the link to sit down at any that has a free seat.
-- All state is in these two components, so a round outlasts a lost connection and a restart.
local round = require("round")

-- Cards are strings such as "10♥". They are not entities, since a client could follow an entity's id through a shuffle.
World:Component("Table", {
  deck = { type = "string[]", send = "never" },
  deckSize = "int",
  pile = "string[]",
  turn = "entity", -- nil between rounds
  deadline = "double", -- of the turn, or else of the next deal; 0 while players are missing
  news = "string",
})

-- On each player, and a player owns itself.
World:Component("Hand", {
  cards = { type = "string[]", send = "owner" },
  size = "int",
  wins = "int",
})

World:OnStart(function()
  World:Spawn({ NetComponent = {}, Table = {} })
end)

Players:OnJoin(function(player) player:Add("Hand") end)
Players:OnLeave(round.leave)
Players:OnRename(function() end) -- any name will do

Commands:Define("play", {
  from = "player",
  params = { card = { type = "string", maxLength = 3 } },
  run = function(params, player) return round.play(player, params.card) end,
})

Commands:Define("draw", {
  from = "player",
  run = function(_, player) return round.draw(player) end,
})

World:System("clock", { run = round.watchClock })
