-- Runs one of the scripts, which use nothing but the language, once for each entity and tick.
local job, count = require(Room.Options.script or "calls"), Room.Options.entities or 20
local sum = 0

World:Component("Job", { seed = "int" })

World:OnStart(function()
  for seed = 1, count do World:Spawn({ Job = { seed = seed } }) end
end)

World:System("work", { query = { "Job" }, each = function(entity)
  sum = (sum + job(entity.seed)) % 1000003
end })

Commands:Define("check", { run = function() print(sum) end })
