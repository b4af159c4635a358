-- Keeps sight, teams, hidden stores, lists and notifications busy, in a world of bounded size.
World:Component("Ledger", { ran = "int", disorder = "int" })
World:Component("Steps", { last = { type = "int", send = "owner" }, plan = { type = "string", send = "team" }, marks = "int[]" })
World:Component("Mote", { dies = "int", near = "entity" })

local edge = 40
local function somewhere() return { x = math.random(-edge, edge), y = math.random(-edge, edge) } end
local function heading() return { x = math.random(-8, 8), y = math.random(-8, 8) } end

World:OnStart(function() World:Spawn({ Ledger = {} }) end)

Players:OnJoin(function(player)
  player:Add("Steps", {})
  player:Add("Team", { id = math.random(4) })
  for _, to in ipairs({ "all", "team" }) do
    World:Spawn({ NetComponent = { to = to }, Owner = { player = player }, Position = somewhere(), Velocity = heading(), Sight = { radius = 8 } })
  end
  Players:Notify("joined", { name = player.Player.name })
end)

World:System("churn", { every = 3, run = function()
  for e, mote in World:Query("Mote") do
    if mote.dies < Time.Tick then
      e:Notify("pop", { tick = Time.Tick })
      e:Despawn()
    end
  end
  for _, store in ipairs({ "main", "secrets" }) do
    World:Store(store):Spawn({ NetComponent = {}, Position = somewhere(), Velocity = heading(),
      Mote = { dies = Time.Tick + math.random(120), near = World:First("Sight") } })
  end
end })

World:System("fence", { every = 15, query = { "Position", "Velocity" }, each = function(position, velocity)
  if math.abs(position.x) > edge then velocity.x = -position.x / 8 end
  if math.abs(position.y) > edge then velocity.y = -position.y / 8 end
end })

Commands:Define("step", { from = "player", announce = true, params = { n = "int" }, run = function(params, player)
  local ledger, steps = World:First("Ledger").Ledger, player.Steps
  ledger.ran = ledger.ran + 1
  if params.n ~= steps.last + 1 then ledger.disorder = ledger.disorder + 1 end
  steps.last, steps.plan = params.n, "plan " .. math.random(1e6)
  table.insert(steps.marks, params.n)
  if #steps.marks > 6 then table.remove(steps.marks, 1) end
  if params.n % 10 == 3 then World:Store("secrets"):Hide(player) end
  if params.n % 10 == 8 then World:Store("secrets"):Show(player) end
  Players:NotifyOne(player, "stepped", params.n)
end })

-- What damaged commands are made from, so that one that still parses cannot count as a step.
Commands:Define("whisper", { from = "player", params = { text = "string", numbers = "int[]" }, run = function() end })
