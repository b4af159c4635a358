-- Shows the whole sky, and launches a meteor above each click.
local EDGE = 20 -- the command's limit on x
local camera = Cameras.Main

InputActions:FindAction("Launch"):OnPerformed(function()
  local place = camera:ViewportToWorldPoint(Vector2.new(UI:GetMousePosition().x / Screen.Width, 0))
  Commands:Send("launch", { x = math.max(-EDGE, math.min(EDGE, place.x)) })
end)

Scheduler:OnFrame(function()
  camera.Position = Vector3.new(0, 2, 0)
  camera.OrthographicSize = (EDGE + 2) * math.max(1, Screen.Height / Screen.Width)
end)
