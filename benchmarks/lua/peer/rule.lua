-- The entities of lua-move and lua-branch, which on Tickwire's side come from Go.
World:OnStart(function()
  for i = 0, Room.Options.entities - 1 do
    World:Spawn({
      Position = { x = i * 7 % 64.0, y = i * 13 % 64.0 },
      Heading = { x = 1.0 + i % 7, y = -1.0 - i % 5 },
      Mana = { current = i % 100.0 },
    })
  end
end)

Commands:Define("check", { run = function()
  local sum = 0
  for i, at in World:Query("Position") do
    sum = sum + at.x + at.y + Columns.Heading[i].x + Columns.Heading[i].y + Columns.Mana[i].current
  end
  print(sum)
end })
