local FIRE = 1 << 3

local function enter(t, level)
  local dungeon = t:Room({ kind = "dungeon", options = { level = level } })
  local ann = dungeon:Join("ann")
  return dungeon, ann, dungeon.World:First("Wand"), dungeon.World:First("Quest").Quest
end

Test("a hero clears a dungeon, and takes the experience and the loot home", function(t)
  local dungeon, ann, hero, quest = enter(t, 1)
  hero:Add("Health", { current = 1000, max = 1000 })
  dungeon:WaitUntil(function()
    local monster = dungeon.World:Nearest(hero, 100, { with = "Monster" })
    if not monster then return quest.state == "won" end
    local from, to = hero.Position, monster.Position
    dungeon:Input(ann, { buttons = FIRE, yaw = math.deg(math.atan(to.x - from.x, to.y - from.y)) })
  end, 90)
  dungeon:WaitUntil(function() return not ann:IsAlive() end, 4)

  local lobby, annAtHome = dungeon:Follow(ann)
  t:Equal(annAtHome.Progress, { xp = 60, level = 2 })
  t:Equal(annAtHome.Bag.gems, 1)
  t:Equal(lobby.World:First("Chat").Chat.lines, { "ann has cleared depth 1." })
  t:Equal(t:Board("xp"), { { name = "ann", score = 60 } })
end)

Test("monsters find a hero who hides, and the fallen go home", function(t)
  local dungeon, ann, _, quest = enter(t, 2)
  dungeon:WaitUntil(function() return quest.state == "lost" end, 60)
  dungeon:Wait(4)
  t:Equal(dungeon:Follow(ann).Name, "main")
end)

Test("a potion heals, and is not wasted", function(t)
  local dungeon, ann, hero = enter(t, 1)
  ann.Bag.potions, hero.Health.current = 2, 60
  dungeon:Send(ann, "drink")
  dungeon:Send(ann, "drink")
  dungeon:Tick(1)
  t:Equal({ hero.Health.current, ann.Bag.potions }, { 100, 1 })
end)
