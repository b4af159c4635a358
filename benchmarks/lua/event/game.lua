-- In each tick, a system announces a hit on every target, and a handler adds up the damage.
local count = Room.Options.entities or 1000
local targets, taken = {}, {}

World:OnStart(function()
  for i = 1, count do targets[i] = World:Spawn({ Position = { x = i } }) end
end)

World:System("attack", { run = function()
  for i, target in ipairs(targets) do Events:Emit("hit", { target = target, damage = i % 7 + 1 }) end
end })

Events:On("hit", function(hit)
  taken[hit.target] = (taken[hit.target] or 0) + hit.damage
end)

Commands:Define("check", { run = function()
  for i, target in ipairs(targets) do
    assert(taken[target] == (i % 7 + 1) * (Time.Tick - 1), "a target has taken the wrong damage")
  end
end })
