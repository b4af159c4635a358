-- The player's score and the leaders, in a panel at the top right.
local hud = {}

local WHITE, FAINT = Color.new(0.91, 0.93, 0.96), Color.new(0.57, 0.62, 0.69)
local GREEN, GLASS = Color.new(0.37, 0.88, 0.63), Color.new(0.14, 0.17, 0.23, 0.75)
local TOP, WIDTH, PAD, HEAD, ROW = 56, 140, 10, 48, 20
local NAME_LENGTH = 12

local ranking, own = {}, nil

local function shorten(name)
  if (utf8.len(name) or 0) <= NAME_LENGTH then return name end
  return name:sub(1, utf8.offset(name, NAME_LENGTH) - 1) .. "…"
end

function hud.update()
  local player = Players:GetLocal()
  ranking, own = {}, nil
  for entity, score, shape in World:Query("Score", "Shape") do
    local entry = { id = entity.id, name = shape.label, score = score.current, best = score.best, isDead = entity:Has("Dead") }
    if entity.Owner and entity.Owner.player == player then own = entry end
    table.insert(ranking, entry)
  end
  table.sort(ranking, function(a, b) return a.score > b.score or a.score == b.score and a.id < b.id end)
end

local function drawPanel()
  local rows = math.min(#ranking, Screen.Width < 600 and 3 or 5)
  local left = Screen.Width - WIDTH - PAD
  ImGui:DrawRect(Rect.new(left, TOP, WIDTH, HEAD + rows * ROW + PAD), GLASS)
  local line = Rect.new(left + PAD, TOP, WIDTH - 2 * PAD, HEAD)
  ImGui:DrawText(own.score, line, 28, WHITE, TextAnchor.MiddleLeft)
  ImGui:DrawText("Best " .. own.best, line, 13, FAINT, TextAnchor.MiddleRight)
  for place = 1, rows do
    local entry = ranking[place]
    local color = entry == own and GREEN or entry.isDead and FAINT or WHITE
    line = Rect.new(line.x, TOP + HEAD + (place - 1) * ROW, line.width, ROW)
    ImGui:DrawText(shorten(entry.name), line, 13, color, TextAnchor.MiddleLeft)
    ImGui:DrawText(entry.score, line, 13, color, TextAnchor.MiddleRight)
  end
end

local function drawCrash()
  local box = Rect.new(Screen.Width / 2 - 120, Screen.Height / 2 - 110, 240, 76)
  ImGui:DrawRect(box, GLASS)
  ImGui:DrawText("Crashed!", Rect.new(box.x, box.y + 8, box.width, 36), 26, WHITE, TextAnchor.MiddleCenter)
  ImGui:DrawText("Back in a moment", Rect.new(box.x, box.y + 44, box.width, 22), 14, FAINT, TextAnchor.MiddleCenter)
end

local hasLived = false -- a snake is also dead before its first life

function hud.draw()
  if not own then return end
  drawPanel()
  hasLived = hasLived or not own.isDead
  if own.isDead and hasLived then drawCrash() end
end

return hud
