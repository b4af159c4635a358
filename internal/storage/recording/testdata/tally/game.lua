-- A tiny game with each kind of input: the seed, the clock, a join's options and commands.
World:Component("Tally", { sum = "int", roll = "int", second = "int" })
World:Component("Note", { text = "string" })
World:Component("Bonus")

World:OnStart(function()
  World:Spawn({ Tally = { roll = math.random(1000), second = math.floor(Time.Unix) % 1000 }, Note = { text = Room.Name } })
end)

Players:OnJoin(function(player, options)
  World:Spawn({ Owner = { player = player }, Note = { text = options.motto } })
end)

Commands:Define("add", {
  from = "player",
  params = { amount = "int" },
  run = function(params)
    local tally = World:First("Tally").Tally
    tally.sum = tally.sum + params.amount
  end,
})

World:System("roll", {
  query = { "Tally" },
  each = function(tally, entity)
    tally.roll = math.random(1000)
    tally.second = math.floor(Time.Unix) % 1000
    if Time.Tick == 12 then entity:Add("Bonus") end
  end,
})
