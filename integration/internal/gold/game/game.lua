-- Gold is made once, when "main" first starts. From then on it only changes hands: between the rooms' chests, the
-- players' purses and the service "shop".
local GOLD = 100000000

World:Component("Purse", { gold = "int", payments = "int" }, { profile = true })
-- awaited counts the payments whose replies have not come.
World:Component("Chest", { gold = "int", awaited = "int" })

World:OnStart(function()
  World:Spawn({ NetComponent = {}, Chest = { gold = Room.Name == "main" and GOLD or 0 } })
  if Room.Name == "main" then
    World:Spawn({ NetComponent = {}, Leaderboard = { board = "paid", size = 20 } })
  end
end)

-- Take moves gold from the chest to a purse, or back if the amount is negative, as far as there is any.
function Take(player, amount)
  local chest, purse = World:First("Chest").Chest, player.Purse
  amount = math.max(-purse.gold, math.min(amount, chest.gold))
  chest.gold, purse.gold = chest.gold - amount, purse.gold + amount
end

local function define(name, params, run)
  Commands:Define(name, { from = "player", params = params, run = run })
end

define("take", { amount = "int" }, function(params, player) Take(player, params.amount) end)

define("go", { to = "string" }, function(params, player) Players:Move(player, params.to) end)

define("explore", {}, function(_, player) Rooms:Create("cave", { players = { player } }) end)

-- A cave may be gone before the shop answers, so a payment from a cave cannot be declined and gets no reply.
define("pay", { amount = "int" }, function(params, player)
  local chest, purse, amount = World:First("Chest").Chest, player.Purse, params.amount
  if purse.gold < amount then return false, "that is too much" end
  purse.gold, purse.payments = purse.gold - amount, purse.payments + 1
  local payment = { payer = player.Player.name, number = purse.payments, amount = amount, final = Room.Kind == "cave" }
  if payment.final then
    Services:Post("shop", "/pay", payment)
  else
    Services:Post("shop", "/pay", payment, { reply = "paid", with = { amount = amount } })
    chest.awaited = chest.awaited + 1
  end
  Boards:Submit("paid", player, amount, "sum")
end)

Commands:Define("paid", {
  params = { status = "int", amount = "int" },
  run = function(params)
    local chest = World:First("Chest").Chest
    assert(params.status == 200 or params.status == 402, "the shop has not answered")
    chest.awaited = chest.awaited - 1
    if params.status == 402 then chest.gold = chest.gold + params.amount end
  end,
})
