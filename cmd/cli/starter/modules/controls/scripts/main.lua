-- Runs in each player's browser: it turns keys into the game's "move" command, and draws the purse.
local up, down = InputActions:FindAction("Up"), InputActions:FindAction("Down")
local left, right = InputActions:FindAction("Left"), InputActions:FindAction("Right")

local function axis(less, more)
  return (more:IsPressed() and 1 or 0) - (less:IsPressed() and 1 or 0)
end

local function move()
  Commands:Send("move", { x = axis(left, right), y = axis(down, up) })
end

for _, key in ipairs({ up, down, left, right }) do
  key:OnPerformed(move)
  key:OnCanceled(move)
end

Scheduler:OnFrame(function()
  for _, purse, owner in World:Query("Purse", "Owner") do
    if owner.player == Players:GetLocal() then
      ImGui:DrawText("Coins: " .. purse.coins, Rect.new(0, 56, Screen.Width, 32), 24, Color.yellow, TextAnchor.UpperCenter)
    end
  end
end)
