-- Money moves between accounts, partly by way of cheques that a delayed command cashes.
-- The books balance between any two ticks, and in no mixture of two moments.
local ACCOUNTS, OPENING = 200, 1000

World:Component("Bank", { tick = "int", payments = "int", cheques = "int", accounts = { type = "entity[]", send = "never" } })
World:Component("Account", { balance = "int" })
World:Component("Cheque", { amount = "int", payee = "entity", due = "int" })
World:Component("Stamp", { tick = "int" })

World:OnStart(function()
  local accounts = {}
  for i = 1, ACCOUNTS do
    accounts[i] = World:Spawn({ NetComponent = {}, Account = { balance = OPENING }, Stamp = {} })
  end
  World:Spawn({ NetComponent = {}, Bank = { accounts = accounts } })
end)

local function writeCheque(amount)
  local bank = World:First("Bank").Bank
  local payer, payee = bank.accounts[math.random(ACCOUNTS)], bank.accounts[math.random(ACCOUNTS)]
  payer.Account.balance = payer.Account.balance - amount
  bank.cheques = bank.cheques + 1
  local cheque = World:Spawn({ NetComponent = {}, Cheque = { amount = amount, payee = payee, due = Time.Tick + 16 } })
  Commands:Send("cash", { cheque = cheque }, { delay = math.random() / 2 })
end

Commands:Define("cash", {
  params = { cheque = "entity" },
  run = function(params)
    local bank, cheque = World:First("Bank").Bank, params.cheque.Cheque
    cheque.payee.Account.balance = cheque.payee.Account.balance + cheque.amount
    bank.cheques = bank.cheques - 1
    params.cheque:Despawn()
  end,
})

Commands:Define("pay", {
  from = "player",
  params = { amount = "int" },
  run = function(params)
    local bank = World:First("Bank").Bank
    bank.payments = bank.payments + 1
    writeCheque(params.amount)
  end,
})

World:System("stamp", { query = "Stamp", each = function(stamp) stamp.tick = stamp.tick + 1 end })

World:System("trade", { run = function()
  local bank = World:First("Bank").Bank
  bank.tick = bank.tick + 1
  writeCheque(math.random(99))
end })

-- A server whose books do not balance fails to start.
World:OnLoad(function()
  local bank, money = World:First("Bank").Bank, 0
  assert(bank.tick == Time.Tick, "the bank is of another tick than the room")
  assert(bank.cheques == World:Count("Cheque"), "the cheques are miscounted")
  for _, stamp in World:Query("Stamp") do
    assert(stamp.tick == bank.tick, "an entity is of another tick than the bank")
  end
  for _, account in ipairs(bank.accounts) do
    money = money + account.Account.balance
  end
  for _, cheque in World:Query("Cheque") do
    assert(cheque.payee:Has("Account"), "a cheque has lost its payee")
    assert(cheque.due >= bank.tick, "a cheque has lost its command")
    money = money + cheque.amount
  end
  assert(money == ACCOUNTS * OPENING, "the money does not add up")
end)
