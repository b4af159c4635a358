-- Decides. It sees each tick's state and acts in the next tick, whatever the player's ping.
local enabled = false
local target = nil

local function nearestEnemy(me)
  local from = me.Position
  local nearest, least = nil, Config.Range
  for _, enemy in ipairs(Agents:GetEnemies()) do -- only those in sight are listed
    if enemy.Health.IsAlive then
      local distance = Vector3.Distance(from, enemy.Position)
      if distance < least then nearest, least = enemy, distance end
    end
  end
  return nearest
end

-- Release hands the button back to the player. Setting it to false would keep it up.
local function letGo(me)
  me.Aim:ResetAimTarget()
  AgentInput:Release()
end

Network:OnTableReceived(function(message)
  enabled = message.enabled == true
end)

Scheduler:OnTick(function()
  local me = Agents:GetLocalAgent()
  if not me then return end
  local enemy = enabled and me.Health.IsAlive and nearestEnemy(me) or nil
  if enemy then
    me.Aim:SetAimTarget(enemy.Position, enemy)
    if Config.AutoFire then AgentInput:SetButtonState(EInputButton.Fire, true) end
  elseif target then
    letGo(me)
  end
  if enemy ~= target then
    target = enemy
    Network:SendTable({ target = enemy and enemy.Name })
  end
end)
