-- The client half: it says what the player wants, and shows what the server answers.
local wanted = false
local state = { on = false }

InputActions:FindAction("Toggle"):OnPerformed(function()
  wanted = not wanted
  Network:SendTable({ on = wanted })
end)

Network:OnTableReceived(function(message)
  state = message
end)

Scheduler:OnFrame(function()
  local text = Localization:GetTranslation(state.on and "on" or "off")
  if state.target then
    text = text .. " > " .. state.target
  end
  ImGui:DrawText(text, Rect.new(16, 64, 600, 32), 20, Config.color, TextAnchor.UpperLeft)
end)
