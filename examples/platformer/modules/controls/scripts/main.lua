-- Turns keys and a gamepad into AgentInput. On a touch screen, the page shows a pad and a button for them.
require("hud")

local left, right = InputActions:FindAction("Left"), InputActions:FindAction("Right")
local jump = InputActions:FindAction("Jump")

local function run()
  AgentInput:SetMoveDirection((right:IsPressed() and 1 or 0) - (left:IsPressed() and 1 or 0), 0)
end

for _, key in ipairs({ left, right }) do
  key:OnPerformed(run)
  key:OnCanceled(run)
end
run() -- a key may be held already

jump:OnPerformed(function() AgentInput:SetButtonState(EInputButton.Jump, true) end)
jump:OnCanceled(function() AgentInput:SetButtonState(EInputButton.Jump, false) end)
