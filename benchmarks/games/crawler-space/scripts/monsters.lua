local STANDING = { with = "Hero", without = "Down" }

World:System("hunt", { stage = "pre", every = 10, query = "Seek", with = "Monster", each = function(seek, me)
  seek.target = World:Nearest(me, math.huge, STANDING) or me
end })

World:System("recover", { query = "Monster", each = function(monster) monster.cooldown = math.max(0, monster.cooldown - 1) end })

World:System("bite", { query = { "Position", "Health" }, with = "Hero", without = "Down", each = function(at, health, hero)
  for _, other in ipairs(World:Near(at, 0.9, { with = "Monster" })) do
    local monster = other.Monster
    if monster.cooldown == 0 then
      monster.cooldown, health.current = 30, math.max(0, health.current - 2)
    end
  end
  if health.current == 0 then hero:Add("Down") end
end })
