-- Shows the table, and turns clicks into commands. On a keyboard, Tab chooses a card and Enter plays it.
local root = UI:BuildFromUxmlInteractive("ui/table.uxml")
local felt, seats, hand, pile = UI:Q(root, "felt"), UI:Q(root, "seats"), UI:Q(root, "hand"), UI:Q(root, "pile")
local deck, news, prompt = UI:Q(root, "deck"), UI:Q(root, "news"), UI:Q(root, "prompt")

local function send(command, params)
  Commands:Send(command, params, { onResult = function(ok, reason)
    if not ok then news.text = reason end
  end })
end

local function add(parent, element, class)
  element:AddToClassList(class)
  parent:Add(element)
  return element
end

local function addCard(parent, card)
  local rank, suit = card:match("(%w+)(.+)")
  local face = add(parent, UI:CreateVisualElement(), "card")
  face.name = card
  face:EnableInClassList("red", suit == "♥" or suit == "♦")
  add(face, UI:CreateLabel(rank), "rank")
  add(face, UI:CreateLabel(suit .. "\u{FE0E}"), "suit") -- as text, not as an emoji
  return face
end

-- The cards of a hand shrink until all of them fit into the room that the rest of the table leaves.
local function scaleFor(count, height)
  for percent = 100, 35, -5 do
    local scale = percent / 100
    local inRow = math.max(1, math.floor((Screen.Width - 16) / (74 * scale)))
    if math.ceil(count / inRow) * 108 * scale <= height then return scale end
  end
  return 0.3
end

local function resize(face, scale)
  face.style.width, face.style.height, face.style.margin = 66 * scale, 96 * scale, ("%.2fpx %.2fpx"):format(6 * scale, 4 * scale)
  face.style.padding, face.style.borderRadius = 3 * scale, 9 * scale
  face:GetChildAt(0).style.fontSize = math.max(12, 20 * scale)
  face:GetChildAt(1).style.fontSize = 40 * scale
end

-- Only a hint: the server has the last word.
local function fits(card, top)
  local rank, suit = card:match("(%w+)(.+)")
  local topRank, topSuit = top:match("(%w+)(.+)")
  return rank == "8" or rank == topRank or suit == topSuit
end

local function showSeats(t)
  seats:Clear()
  for player, info, held in World:Query("Player", "Hand") do
    local seat = add(seats, UI:CreateVisualElement(), "seat")
    seat:EnableInClassList("active", player == t.turn)
    seat:EnableInClassList("away", not info.connected)
    add(seat, UI:CreateLabel(player == Players:GetLocal() and "You" or info.name), "name")
    add(seat, UI:CreateLabel(("%d in hand · %d won"):format(held.size, held.wins)), "detail")
  end
end

local faces = {} -- by card. A card keeps its element, and with that the keyboard's focus.

local function showHand(t, height)
  local me, before = Players:GetLocal(), faces
  local scale = scaleFor(#me.Hand.cards, height)
  faces = {}
  hand:Clear()
  hand.style.minHeight = math.min(108, height)
  for _, card in ipairs(me.Hand.cards) do
    local face = before[card]
    if face then
      hand:Add(face)
    else
      face = addCard(hand, card)
      face:OnClick(function() send("play", { card = card }) end)
    end
    faces[card] = face
    face:EnableInClassList("fits", t.turn == me and fits(card, t.pile[#t.pile]))
    resize(face, scale)
  end
end

local function showTable(t)
  local isShort, top = Screen.Height < 540, t.pile[#t.pile] -- a phone on its side
  felt:EnableInClassList("short", isShort)
  news.text = t.news
  deck.text = top and "Draw\n" .. t.deckSize or ""
  showSeats(t)
  showHand(t, Screen.Height - (isShort and 215 or 430))
  pile:Clear()
  if top then addCard(pile, top) end
end

local function promptText(t)
  local seconds = math.max(0, math.ceil(t.deadline - Time.Seconds))
  if t.turn == Players:GetLocal() then return ("Your turn: play or draw · %d"):format(seconds) end
  if t.turn then return ("%s is thinking · %d"):format(t.turn.Player.name, seconds) end
  return t.deadline > 0 and ("Dealing in %d"):format(seconds) or "Waiting for another player"
end

local isStale, width, height = true, 0, 0
local function markStale() isStale = true end
for _, component in ipairs({ "Table", "Hand", "Player" }) do
  Events:OnAdded(component, markStale)
  Events:OnChanged(component, markStale)
  Events:OnRemoved(component, markStale)
end

deck:OnClick(function() send("draw") end)

Scheduler:OnFrame(function()
  local t = World:First("Table").Table
  if isStale or width ~= Screen.Width or height ~= Screen.Height then
    isStale, width, height = false, Screen.Width, Screen.Height
    showTable(t)
  end
  prompt.text = promptText(t)
  prompt:EnableInClassList("active", t.turn == Players:GetLocal())
end)
