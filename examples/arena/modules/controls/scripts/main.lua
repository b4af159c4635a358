-- Turns keys, the mouse and a gamepad into AgentInput. A value holds until another is set,
-- so each is set only when it changes, which leaves room for the player's other modules.
local camera = Cameras.Main
local up, down = InputActions:FindAction("Up"), InputActions:FindAction("Down")
local left, right = InputActions:FindAction("Left"), InputActions:FindAction("Right")
local fire, stick = InputActions:FindAction("Fire"), InputActions:FindAction("Look")
local mouse = UI:GetMousePosition()
local WHITE, GLASS = Color.new(1, 1, 1, 1), Color.new(0.04, 0.05, 0.08, 0.75)

local walking = Vector2.zero

local function walk()
  local way = Vector2.new(right:ReadValue() - left:ReadValue(), up:ReadValue() - down:ReadValue())
  if way == walking then return end
  walking = way
  AgentInput:SetMoveDirection(way)
end

fire:OnPerformed(function() AgentInput:SetButtonState(EInputButton.Fire, true) end)
fire:OnCanceled(function() AgentInput:SetButtonState(EInputButton.Fire, false) end)

local shot = Sounds:GetSound("shot.wav")
Events:On("shot", function(_, shooter)
  local at = shooter and shooter.Position
  if shot and at then Sounds:PlaySound(shot, Vector3.new(at.x, at.y, at.z), 0.3) end
end)

-- Yaw 0 is up the screen, and 90 is to the right. Pixels count downwards.
local function look(agent)
  if stick:IsPressed() then
    local way = stick:ReadVector2()
    return AgentInput:SetLookRotation(0, math.deg(math.atan(way.x, way.y)))
  end
  local now = UI:GetMousePosition()
  if now == mouse then return end
  mouse = now
  local way = mouse - UI:ViewportToUiPoint(camera:WorldToViewportPoint(agent.Position))
  AgentInput:SetLookRotation(0, math.deg(math.atan(way.x, -way.y)))
end

local function drawStatus(agent)
  local field = World:First("Scoreboard")
  if not field then return end
  local score = field.Scoreboard
  local text = string.format("Red %d : %d Blue    Health %d", score.red, score.blue, agent.Health.CurrentHealth)
  local top = Screen.Width < 760 and 58 or 16 -- the page has buttons in the corners
  local box = Rect.new(Screen.Width / 2 - 175, top, 350, 32)
  ImGui:DrawRect(box, GLASS)
  ImGui:DrawText(text, box, 20, WHITE, TextAnchor.MiddleCenter)
end

Scheduler:OnFrame(function()
  walk()
  local agent = Agents:GetLocalAgent()
  if not agent then return end
  camera.Follow = agent.Entity
  look(agent)
  drawStatus(agent)
end)
