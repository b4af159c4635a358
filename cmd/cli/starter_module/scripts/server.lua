-- The server half: it sees each tick as it happens, and acts without a round trip.
local on = false
local target = nil

local function report()
  Network:SendTable({ on = on, target = target and target.Name })
end

local function nearestEnemy(me)
  local nearest, least = nil, Config.range
  for _, enemy in ipairs(Agents:GetEnemies()) do
    local distance = (enemy.Position - me.Position).magnitude
    if distance <= least then
      nearest, least = enemy, distance
    end
  end
  return nearest
end

Network:OnTableReceived(function(message)
  on = message.on == true
  report()
end)

Scheduler:OnTick(function()
  local me = Agents:GetLocalAgent()
  if not me then return end
  local enemy = on and nearestEnemy(me) or nil
  if enemy then
    me.Aim:SetAimTarget(enemy.Position, enemy)
  elseif target then
    me.Aim:ResetAimTarget()
  end
  if enemy ~= target then
    target = enemy
    report()
  end
end)
