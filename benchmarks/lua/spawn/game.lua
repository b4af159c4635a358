-- In each tick, every bullet is despawned and another is spawned in its place.
local count = Room.Options.entities or 1000
local bullets = {}

World:Component("Bullet", { damage = "int", range = "float" })

World:System("fire", { run = function()
  for i = 1, count do
    if bullets[i] then bullets[i]:Despawn() end
    bullets[i] = World:Spawn("bullet", { Position = { x = i, y = Time.Tick }, Bullet = { damage = i % 7 } })
  end
end })

Commands:Define("check", { run = function()
  assert(World:Count("Bullet") == count, "the number of bullets is wrong")
  for i, bullet in ipairs(bullets) do
    assert(bullet.Position.x == i and bullet.Position.y == Time.Tick - 1, "a bullet is in the wrong place")
    assert(bullet.Bullet.damage == i % 7 and bullet.Bullet.range == 12, "a bullet has the wrong fields")
  end
end })
