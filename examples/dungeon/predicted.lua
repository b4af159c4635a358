-- These rules also run on each player's client, so a hero walks and shoots at once.
local WALK_SPEED, BOLT_SPEED = 6, 16
local COOLDOWN_TICKS = 9

World:Component("Wand", { cooldown = { type = "int", send = "owner" } }) -- a fallen hero has none
World:Component("Bolt")

World:System("walk", {
  query = { "AgentInput", "Velocity" },
  each = function(input, velocity) velocity.x, velocity.y = input.moveX * WALK_SPEED, input.moveY * WALK_SPEED end,
})

World:System("shoot", {
  query = { "AgentInput", "Wand" },
  each = function(input, wand, hero)
    wand.cooldown = math.max(0, wand.cooldown - 1)
    if wand.cooldown > 0 or input.buttons | input.pressed == 0 then return end
    wand.cooldown = COOLDOWN_TICKS
    local yaw = math.rad(input.yaw)
    local way = Vector2.new(math.sin(yaw), math.cos(yaw))
    World:Spawn("bolt", { Owner = hero.Owner, Position = hero.Position, Velocity = way * BOLT_SPEED })
  end,
})

Events:OnTouch("Bolt", "TileMap", function(bolt) bolt:Despawn() end)

-- The damage is left to rooms/dungeon.lua, which runs only on the server.
Events:OnTouch("Bolt", "Monster", function(bolt, monster)
  Events:Emit("hit", { monster = monster, player = bolt.Owner.player })
  bolt:Despawn()
end)
