-- The rules of a round: dealing, turns and winning.
local cards = require("cards")

local round = {}

local HAND_SIZE, TURN_SECONDS, PAUSE_SECONDS = 5, 20, 5

local function theTable() return World:First("Table").Table end

-- Takes the deck's top card. An empty deck is refilled from under the pile's top card.
local function take(t)
  if #t.deck == 0 then
    local top = table.remove(t.pile)
    t.deck = cards.shuffle(t.pile)
    t.pile = { top }
  end
  local card = table.remove(t.deck)
  t.deckSize = #t.deck
  return card
end

local function give(t, hand)
  hand.cards[#hand.cards + 1] = take(t) -- nil, if the hands hold every other card
  hand.size = #hand.cards
end

local function beginTurn(t, player)
  t.turn, t.deadline = player, Time.Seconds + TURN_SECONDS
end

local function passTurn(t)
  local players = Players:GetAll()
  for seat, player in ipairs(players) do
    if player == t.turn then return beginTurn(t, players[seat % #players + 1]) end
  end
end

local function deal(t)
  local players = Players:GetAll()
  t.deck = cards.shuffle(cards.all())
  for _, player in ipairs(players) do
    player.Hand.cards = {}
    for _ = 1, HAND_SIZE do give(t, player.Hand) end
  end
  t.pile, t.news = { take(t) }, "A new round"
  beginTurn(t, players[math.random(#players)])
  Room:SetOpen(false)
end

local function finish(t, news)
  t.turn, t.deadline, t.news = nil, 0, news
  Room:SetOpen(true)
end

function round.play(player, card)
  local t, hand = theTable(), player.Hand
  if t.turn ~= player then return false, "It is not your turn" end
  local place = cards.find(hand.cards, card)
  if not place then return false, "You do not hold that card" end
  if not cards.fits(card, t.pile[#t.pile]) then return false, "Match the suit or the rank, or play an eight" end

  table.insert(t.pile, table.remove(hand.cards, place))
  hand.size = #hand.cards
  if hand.size == 0 then
    hand.wins = hand.wins + 1
    return finish(t, player.Player.name .. " wins!")
  end
  t.news = player.Player.name .. " played " .. card
  passTurn(t)
end

function round.draw(player)
  local t = theTable()
  if t.turn ~= player then return false, "It is not your turn" end
  give(t, player.Hand)
  t.news = player.Player.name .. " drew a card"
  passTurn(t)
end

-- A player whose time is up draws. Between rounds, two players start the countdown to a deal.
function round.watchClock()
  local t = theTable()
  local isDue = Time.Seconds >= t.deadline
  if t.turn then
    if isDue then round.draw(t.turn) end
  elseif World:Count("Hand") < 2 then
    t.deadline = 0
  elseif t.deadline == 0 then
    t.deadline = Time.Seconds + PAUSE_SECONDS
  elseif isDue then
    deal(t)
  end
end

-- The player's cards go under the deck, unseen. Closing an empty table deletes its save.
function round.leave(player)
  local t, staying = theTable(), #Players:GetAll() - 1
  if staying == 0 then return Room:Close("Everyone has left") end
  if not t.turn then return end
  for _, card in ipairs(player.Hand.cards) do table.insert(t.deck, 1, card) end
  t.deckSize, t.news = #t.deck, player.Player.name .. " left"
  if staying == 1 then
    finish(t, t.news)
  elseif t.turn == player then
    passTurn(t)
  end
end

return round
