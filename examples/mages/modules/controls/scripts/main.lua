-- Turns keys into commands, and shows the mage's mana.
local REACH, WHITE = 1000, Color.new(1, 1, 1, 1)
local news, newsEnds = "", 0

local function tell(text) news, newsEnds = text, Time.Seconds + 2 end

local function ownMage()
  for mage, _, owner in World:Query("Mana", "Owner") do
    if owner.player == Players:GetLocal() then return mage end
  end
end

local function held(name) return InputActions:FindAction(name):IsPressed() and 1 or 0 end
local function walk() Commands:Send("walk", { x = held("Right") - held("Left"), y = held("Up") - held("Down") }) end

for _, name in ipairs({ "Up", "Left", "Down", "Right" }) do
  InputActions:FindAction(name):OnPerformed(walk)
  InputActions:FindAction(name):OnCanceled(walk)
end

InputActions:FindAction("Fire"):OnPerformed(function()
  local mage = ownMage()
  local target = mage and World:Nearest(mage, REACH, { with = "Health", ignore = mage })
  if not target then return tell("nobody to burn") end
  Commands:Send("fireball", { caster = mage, target = target }, { onResult = function(ok, reason)
    tell(ok and "a hit!" or reason)
  end })
end)

Scheduler:OnFrame(function()
  local mage = ownMage()
  local text = mage and ("Mana %d"):format(math.floor(mage.Mana.current)) or "Your mage has fallen"
  if Time.Seconds < newsEnds then text = text .. " · " .. news end
  ImGui:DrawText(text, Rect.new(0, 58, Screen.Width, 32), 20, WHITE, TextAnchor.MiddleCenter)
end)
