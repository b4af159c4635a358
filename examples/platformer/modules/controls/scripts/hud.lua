-- Draws the scores at the top right, the points that rise from a coin, and who has reached the goal.
local WHITE, GOLD, GLASS = Color.new(1, 1, 1), Color.new(1, 0.82, 0.25), Color.new(0.15, 0.19, 0.29, 0.8)
local TOP, WIDTH, PAD, ROW, MOST_ROWS = 56, 170, 10, 24, 5

local coins, news = {}, nil -- each with the seconds for which it still shows

Events:On("scored", function(data) table.insert(coins, { text = "+" .. data.points, at = data.at, seconds = 0.6 }) end)
Events:On("finished", function(data, hero)
  if hero then news = { text = hero.Shape.label .. " made it! +" .. data.points, seconds = 3 } end
end)

local function drawScores()
  local heroes, me = {}, Players:GetLocal()
  for hero in World:Query("Score") do table.insert(heroes, hero) end
  table.sort(heroes, function(a, b) return a.Score.points > b.Score.points or a.Score.points == b.Score.points and a.id < b.id end)
  local rows, left = math.min(#heroes, MOST_ROWS), Screen.Width - WIDTH - PAD
  ImGui:DrawRect(Rect.new(left, TOP, WIDTH, rows * ROW + PAD), GLASS)
  for place = 1, rows do
    local hero = heroes[place]
    local line = Rect.new(left + PAD, TOP + PAD / 2 + (place - 1) * ROW, WIDTH - 2 * PAD, ROW)
    local color = hero.Owner.player == me and GOLD or WHITE
    ImGui:DrawText(hero.Shape.label, line, 15, color, TextAnchor.MiddleLeft)
    ImGui:DrawText(hero.Score.points, line, 18, color, TextAnchor.MiddleRight)
  end
end

local function drawCoins()
  for i = #coins, 1, -1 do
    local coin = coins[i]
    coin.seconds = coin.seconds - Time.Delta
    local point = Cameras.Main:WorldToViewportPoint(Vector3.new(coin.at.x, coin.at.y + 1.5 - 2 * coin.seconds, 0))
    ImGui:DrawTextUV(coin.text, Vector2.new(point.x, point.y), 22, GOLD, TextAnchor.MiddleCenter)
    if coin.seconds <= 0 then table.remove(coins, i) end
  end
end

local function drawNews()
  if not news or news.seconds <= 0 then return end
  news.seconds = news.seconds - Time.Delta
  local box = Rect.new(Screen.Width / 2 - 170, Screen.Height / 4, 340, 52)
  ImGui:DrawRect(box, GLASS)
  ImGui:DrawText(news.text, box, 22, GOLD, TextAnchor.MiddleCenter)
end

Scheduler:OnFrame(function()
  drawScores()
  drawCoins()
  drawNews()
end)
