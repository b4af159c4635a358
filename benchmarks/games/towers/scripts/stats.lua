-- The numbers that balance the game.
local stats = {}

stats.creeps = {
  grunt = { health = 60, speed = 3.5, armor = 1, bounty = 2, size = 0.9, color = "tomato" },
  runner = { health = 35, speed = 6, armor = 0, bounty = 2, size = 0.7, color = "orange" },
  brute = { health = 150, speed = 2.5, armor = 4, bounty = 5, size = 1.3, color = "firebrick", lives = 3 },
  troll = { health = 90, speed = 3, armor = 0, bounty = 4, size = 1.1, color = "olivedrab", regen = 3 },
}

-- A tower aims at the creep that is "first" on the road, the "nearest" or the "strongest".
stats.towers = {
  arrow = { range = 7, reload = 0.5, damage = 10, shotSpeed = 14, aim = "first", cost = 40, color = "wheat" },
  cannon = { range = 6, reload = 1.5, damage = 16, shotSpeed = 9, aim = "nearest", cost = 70, color = "gray", splash = 2 },
  frost = { range = 5, reload = 0.8, damage = 4, shotSpeed = 10, aim = "first", cost = 50, color = "skyblue", slow = 0.6, slowFor = 4 },
  sniper = { range = 13, reload = 2, damage = 45, shotSpeed = 24, aim = "strongest", cost = 90, color = "violet" },
}

-- What each level of a tower multiplies its stats by.
stats.levels = {
  { damage = 1, range = 1 },
  { damage = 1.3, range = 1.1 },
  { damage = 1.7, range = 1.2 },
}

-- A wave sends its kinds in turn, one creep every `gap` seconds.
stats.waves = {
  { kinds = { "grunt" }, count = 24, gap = 0.3, toughness = 1 },
  { kinds = { "grunt", "runner" }, count = 30, gap = 0.25, toughness = 1.2 },
  { kinds = { "grunt", "grunt", "brute" }, count = 21, gap = 0.35, toughness = 1.2 },
  { kinds = { "runner" }, count = 36, gap = 0.2, toughness = 1.8 },
  { kinds = { "troll", "grunt" }, count = 24, gap = 0.3, toughness = 1.5 },
  { kinds = { "brute", "troll", "runner" }, count = 24, gap = 0.3, toughness = 1.6 },
}

return stats
