local TICKS_A_STEP = 3

-- Puts a player's snake in the middle of a board without bots, heading right.
local function play(t)
  local room = t:Room()
  for bot in room.World:Query("Bot") do bot:Despawn() end
  local ann = room:Join("ann")
  room:Tick(TICKS_A_STEP)
  room.World:Store("items"):Clear()
  local snake = room.World:First("Snake")
  snake:Add("Snake", { heading = "right", growth = 0 })
  snake:Add("Position", { x = 0, y = 0 })
  snake.Shape.points, snake.Score.current = { -2, 0, -1, 0, 0, 0 }, 0
  return room, ann, snake
end

Test("a snake that eats an apple grows", function(t)
  local room, _, snake = play(t)
  room.World:Spawn("apple", { Position = { x = 1, y = 0 } })
  room:Tick(2 * TICKS_A_STEP)
  t:Equal(snake.Score.current, 1)
  t:Equal(snake.Shape.points, { -1, 0, 0, 0, 1, 0, 2, 0 })
end)

Test("a snake cannot reverse, but two quick turns make a U-turn", function(t)
  local room, ann, snake = play(t)
  for _, direction in ipairs({ "left", "up", "left" }) do room:Send(ann, "turn", { direction = direction }) end
  room:Tick(2 * TICKS_A_STEP)
  t:Equal({ snake.Position.x, snake.Position.y }, { -1, 1 })
end)

Test("a snake dies at a wall, and comes back", function(t)
  local room, ann, snake = play(t)
  room:WaitUntil(function() return snake:Has("Dead") end, 5)
  t:Equal(#room:Heard(ann, "died"), 1)
  room:Wait(2.1)
  t:False(snake:Has("Dead"))
end)
