-- Shows the panels, and turns clicks into commands. All that it shows is in the player's view.
local hud = {}

local root = UI:BuildFromUxmlAbsolute("ui/hud.uxml")
local ui = setmetatable({}, { __index = function(_, name) return UI:Q(root, name) end })

local OUTCOMES = { won = "Victory!", lost = "The party has fallen." }

function hud.send(command, params)
  Commands:Send(command, params, { onResult = function(_, reason) ui.refusal.text = reason or "" end })
end

local function addRow(list, left, right)
  local row = UI:CreateFromUxml("ui/row.uxml")
  UI:Q(row, "left").text, UI:Q(row, "right").text = left, right
  list:Add(row)
  return row
end

local function showHero(me)
  ui.level.text, ui.xp.text = "Level " .. me.Progress.level, me.Progress.xp .. " xp"
  for item, count in pairs(me.Bag) do ui[item].text = count end
end

local function showBoard(board)
  ui.board:Clear()
  for n, name in ipairs(board.names) do addRow(ui.board, n .. ". " .. name, board.scores[n] .. " xp") end
  ui.rank.text = board.rank > 0 and "You are number " .. board.rank or "Enter a dungeon to get on the board."
end

local function showParties(me)
  local names = {}
  for _, party, player in World:Query("Party", "Player") do
    names[party.leader] = names[party.leader] or {}
    table.insert(names[party.leader], player.name)
  end
  ui.parties:Clear()
  for leader, members in pairs(names) do
    local isMine = me.Party and me.Party.leader == leader
    local row = addRow(ui.parties, table.concat(members, ", "), isMine and #members .. " of 4" or "Join")
    if not isMine then row:OnClick(function() hud.send("follow", { leader = leader }) end) end
  end
  local isBusy = me:Has("Party") or me:Has("Queued")
  ui.lead.style.display, ui.queue.style.display, ui.withdraw.style.display = not isBusy, not isBusy, isBusy
  ui.embark.style.display = names[me] ~= nil
  ui.withdraw.text = me.Queued and "Searching… Cancel" or "Leave the party"
end

local function show()
  local me, quest, board = Players:GetLocal(), World:First("Quest"), World:First("Leaderboard")
  local lines, isShort = World:First("Chat").Chat.lines, Screen.Height < 480
  root:EnableInClassList("short", isShort)
  root:EnableInClassList("narrow", Screen.Width < 760 and not isShort)
  ui.lobby.style.display, ui.dungeon.style.display = quest == nil, quest ~= nil
  ui.chat.text = table.concat(lines, "\n", isShort and math.max(1, #lines - 1) or 1)
  showHero(me)
  if quest then
    ui.quest.text = OUTCOMES[quest.Quest.state] or ("Depth %d · %d to slay"):format(quest.Quest.level, quest.Quest.monsters)
  elseif board then
    showBoard(board.Leaderboard)
    showParties(me)
  end
end

local isStale, width, height = true, 0, 0
local function markStale() isStale = true end
for _, component in ipairs({ "Progress", "Bag", "Chat", "Party", "Queued", "Leaderboard", "Quest" }) do
  Events:OnAdded(component, markStale)
  Events:OnChanged(component, markStale)
  Events:OnRemoved(component, markStale)
end
Scheduler:OnFrame(function()
  if not isStale and width == Screen.Width and height == Screen.Height then return end
  isStale, width, height = false, Screen.Width, Screen.Height
  show()
end)

for _, command in ipairs({ "queue", "withdraw", "embark", "buy", "flee" }) do
  ui[command]:OnClick(function() hud.send(command) end)
end
ui.lead:OnClick(function() hud.send("follow", { leader = Players:GetLocal() }) end)
ui.say:OnSubmit(function(text)
  if text ~= "" then hud.send("say", { text = text }) end
  ui.say.value = ""
end)

return hud
