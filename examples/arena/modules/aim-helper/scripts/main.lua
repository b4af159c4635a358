-- Tells server.lua what the player wants, and shows what it is doing.
local function tr(key) return Localization:GetTranslation(key) end

local window = UI:BuildFromUxml("ui/panel.uxml", "aim-helper", tr("Title"), "TopRight", "10px", "96px")
local panel, state, button = UI:Q(window, "panel"), UI:Q(window, "state"), UI:Q(window, "toggle")
local targetName = nil

local function setEnabled(enabled)
  Storage.enabled = enabled
  Network:SendTable({ enabled = enabled })
  panel:EnableInClassList("on", enabled)
  state.text = tr(enabled and "On" or "Off")
  button.text = tr(enabled and "TurnOff" or "TurnOn")
end

local function toggle() setEnabled(not Storage.enabled) end

InputActions:FindAction("Toggle"):OnPerformed(toggle)
button:OnClick(toggle)
setEnabled(Storage.enabled == true) -- a fresh server.lua knows nothing of the last run

Network:OnTableReceived(function(message) targetName = message.target end)

Scheduler:OnFrame(function()
  local text = targetName and string.format(tr("Target"), targetName) or state.text
  ImGui:DrawText(text, Rect.new(0, Screen.Height - 48, Screen.Width, 24), 18, Config.TextColor, TextAnchor.MiddleCenter)
end)
