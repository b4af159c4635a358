-- Shows the table, and turns clicks into commands. It holds no state: all that it shows is in the player's view.
local root = UI:BuildFromUxmlInteractive("ui/table.uxml")
local seats, hand, pile = UI:Q(root, "seats"), UI:Q(root, "hand"), UI:Q(root, "pile")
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

local function showCards(t)
  local me, top = Players:GetLocal(), t.pile[#t.pile]
  deck.text = top and "Draw\n" .. t.deckSize or ""
  pile:Clear()
  if top then addCard(pile, top) end
  hand:Clear()
  for _, card in ipairs(me.Hand.cards) do
    local face = addCard(hand, card)
    face:EnableInClassList("fits", t.turn == me and fits(card, top))
    face:OnClick(function() send("play", { card = card }) end)
  end
end

local function promptText(t)
  local seconds = math.max(0, math.ceil(t.deadline - Time.Seconds))
  if t.turn == Players:GetLocal() then return ("Your turn: play or draw · %d"):format(seconds) end
  if t.turn then return ("%s is thinking · %d"):format(t.turn.Player.name, seconds) end
  return t.deadline > 0 and ("Dealing in %d"):format(seconds) or "Waiting for another player"
end

local isStale = true
local function markStale() isStale = true end
for _, component in ipairs({ "Table", "Hand", "Player" }) do
  Events:OnAdded(component, markStale)
  Events:OnChanged(component, markStale)
  Events:OnRemoved(component, markStale)
end

deck:OnClick(function() send("draw") end)

Scheduler:OnFrame(function()
  local t = World:First("Table").Table
  if isStale then
    isStale = false
    news.text = t.news
    showSeats(t)
    showCards(t)
  end
  prompt.text = promptText(t)
  prompt:EnableInClassList("active", t.turn == Players:GetLocal())
end)
