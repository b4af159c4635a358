-- The world of the workload idle. Its rules run and could change it, but nothing happens.
local count = Room.Options.entities or 100000
local orders = {}

World:Component("Stats", { hp = "int", team = "int" })
World:Component("Drift", { x = { type = "float", send = "never" }, y = { type = "float", send = "never" } })

World:OnStart(function()
  for _ = 1, count do
    World:Spawn({
      NetComponent = {},
      Position = { x = math.random() * 1000, y = math.random() * 1000 },
      Stats = { hp = math.random(100), team = math.random(0, 3) },
      Drift = { x = 3, y = 4 },
    })
  end
end)

Commands:Define("push", {
  from = "player",
  params = { unit = "entity" },
  run = function(params) table.insert(orders, params.unit) end,
})

World:System("obey", { run = function()
  local unit = table.remove(orders)
  if unit and unit.Drift then
    local at = unit.Position
    at.x, at.y = at.x + unit.Drift.x, at.y + unit.Drift.y
  end
end })
