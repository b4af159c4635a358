-- All the rules that move a player's hero. The engine does the colliding.
local hero = {}

local JUMP = 1 << 0 -- the bit of EInputButton.Jump in AgentInput
local RUN_SPEED, JUMP_SPEED, SPRING_SPEED, FALL_SPEED = 7, 17, 26, 22 -- tiles a second
local ACCELERATION, GRAVITY = 60, 42
local GRACE_TICKS = 4 -- a jump still works if its key comes a little early or late

World:Component("Hero", {
  footing = { type = "int", send = "owner" }, -- ticks for which it still counts as standing
  urge = { type = "int", send = "owner" }, -- ticks for which a press of the key still counts
  jumping = { type = "bool", send = "owner" }, -- on the way up from a jump
  checkpoint = { type = "entity", send = "owner" },
})
World:Component("Start")
World:Component("Checkpoint")
World:Component("Hazard")
World:Component("Spring")

World:System("run", {
  query = { "AgentInput", "Velocity", "Shape" },
  each = function(input, velocity, shape)
    local most = ACCELERATION * Time.Delta
    velocity.x = velocity.x + math.max(-most, math.min(most, input.moveX * RUN_SPEED - velocity.x))
    shape.rotation = -1.5 * velocity.x -- it leans into the run
  end,
})

World:System("jump", {
  query = { "AgentInput", "Velocity", "Touching", "Hero" },
  each = function(input, velocity, touching, state)
    state.footing = touching.below and GRACE_TICKS or math.max(0, state.footing - 1)
    state.urge = input.pressed & JUMP ~= 0 and GRACE_TICKS or math.max(0, state.urge - 1)
    if state.footing > 0 and state.urge > 0 and velocity.y < JUMP_SPEED then
      velocity.y, state.jumping, state.footing, state.urge = JUMP_SPEED, true, 0, 0
    end
  end,
})

-- Letting go of the key cuts a jump short.
World:System("fall", {
  query = { "AgentInput", "Velocity", "Hero" },
  each = function(input, velocity, state)
    state.jumping = state.jumping and velocity.y > 0
    local gravity = state.jumping and input.buttons & JUMP == 0 and 2 * GRAVITY or GRAVITY
    velocity.y = math.max(-FALL_SPEED, velocity.y - gravity * Time.Delta)
  end,
})

function hero.goToCheckpoint(me)
  me:Add("Position", me.Hero.checkpoint.Position)
  me:Add("Velocity", Vector3.zero)
end

function hero.restart(me)
  me.Hero.checkpoint = World:First("Start")
  hero.goToCheckpoint(me)
end

Events:OnTouch("Hero", "Hazard", hero.goToCheckpoint)
Events:OnTouch("Hero", "Checkpoint", function(me, flag) me.Hero.checkpoint = flag end)
Events:OnTouch("Hero", "Spring", function(me) me.Velocity.y, me.Hero.jumping = SPRING_SPEED, false end)

return hero
