-- Turns keys, the mouse and a gamepad into the hero's input. The module starts afresh in each room.
local hud = require("hud")

local function isDown(action) return InputActions:FindAction(action):IsPressed() end
local function axis(less, more) return InputActions:FindAction(more):ReadValue() - InputActions:FindAction(less):ReadValue() end

local function target(hero)
  if isDown("Aim") then
    local mouse = UI:GetMousePosition()
    return Cameras.Main:ViewportToWorldPoint(Vector2.new(mouse.x / Screen.Width, 1 - mouse.y / Screen.Height))
  end
  local monster = isDown("Shoot") and World:Nearest(hero, 10, { with = "Monster" })
  return monster and monster.Position
end

InputActions:FindAction("Drink"):OnPerformed(function() hud.send("drink") end)

Scheduler:OnFrame(function()
  local hero = Agents:GetLocalAgent()
  if not hero then return end
  Cameras.Main.Follow = hero.Entity
  Cameras.Main.OrthographicSize = 7 * math.max(1, Screen.Height / Screen.Width)
  local from, to = hero.Position, target(hero.Entity)
  if to then AgentInput:SetLookRotation(0, math.deg(math.atan(to.x - from.x, to.y - from.y))) end
  AgentInput:SetButtonState(EInputButton.Fire, isDown("Aim") or isDown("Shoot"))
  AgentInput:SetMoveDirection(axis("Left", "Right"), axis("Down", "Up"))
end)
