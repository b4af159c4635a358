-- Turns keys into commands, and draws the scores.
local hud = require("hud")

for _, name in ipairs({ "Up", "Left", "Down", "Right" }) do
  InputActions:FindAction(name):OnPerformed(function()
    Commands:Send("turn", { direction = name:lower() })
  end)
end

Scheduler:OnInterval(0.1, hud.update)
Scheduler:OnFrame(hud.draw)
