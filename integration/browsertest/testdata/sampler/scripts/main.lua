-- Uses each thing that a host provides. The test adds images/half.png and the sounds.
print(string.format("config %s %d %d,%d %d %d", tostring(Config.loud), Config.count, Config.tint.r, Config.tint.b, Config.side, Config.parts))
print(Localization:GetTranslation("hello") .. " <img src=x onerror=alert(3)> after " .. (Storage.beeps or 0) .. " beeps")

local half, beep = Textures:GetTexture("half"), Sounds:GetSound("beep")
Sounds:GetSound("broken")

local camera = Cameras:CreateCamera()
camera:SetRenderSize(64, 64)
camera.Position, camera.OrthographicSize = Vector3.new(100, 0, 0), 1

local window = UI:BuildFromUxml("ui/form.uxml", "form", "<h1>Form</h1>", "BottomLeft", "10px", "10px")
UI:Q(window, "image").texture = half
UI:Q(window, "map").texture = camera.OutputTexture

InputActions:FindAction("Beep"):OnPerformed(function()
  Storage.beeps = (Storage.beeps or 0) + 1
  print("beep " .. Storage.beeps)
  Sounds:PlaySound2D(beep, 0.5, 2)
  Sounds:PlaySound(beep, Cameras.Main.Position + Vector3.new(2 * Cameras.Main.OrthographicSize, 0, 0))
end)

local mark = InputActions:FindAction("Mark")
mark:OnPerformed(function() print(string.format("down at %d,%d", UI:GetMousePosition().x, UI:GetMousePosition().y)) end)
mark:OnCanceled(function() print("let go") end)

local frames = 0
Scheduler:OnFrame(function()
  frames = frames + 1
  UI:Q(window, "frames").text = frames
  UI:Q(window, "echo").text = "<b>said</b> " .. UI:Q(window, "field").value

  ImGui:DrawRect(Rect.new(20, 100, 40, 40), Color.new(0, 1, 0, 1))
  ImGui:DrawTextureColor(half, Config.tint, Rect.new(20, 100, 40, 40))
  ImGui:DrawTexture(camera.OutputTexture, Rect.new(80, 100, 40, 40))
  ImGui:DrawRect(Rect.new(140, 100, 40, 40), Color.new(0, 0, 1, 1))
  ImGui:DrawCircle(Vector2.new(160, 120), 20, Color.new(1, 1, 0, 1), 6)
  ImGui:DrawRect(Rect.new(140, 160, 40, 100), Color.new(0, 0, 1, 1))
  local box = ImGui:AddImGuiWindow("box", "A window", Rect.new(20, 160, 120, 100))
  box:DrawRect(Rect.new(100, 0, 500, 20), Color.new(1, 1, 1, 1))
  box:DrawText("lower\nright", Rect.new(0, 0, 120, 76), 14, Color.new(1, 1, 1, 1), TextAnchor.LowerRight)
end)
