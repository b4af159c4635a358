World:Component("Counter", { n = "int" })
World:OnStart(function() World:Spawn({ NetComponent = {}, Counter = {} }) end)

Commands:Define("add", { from = "player", run = function()
  local counter = World:First("Counter").Counter
  counter.n = counter.n + 1
end })
