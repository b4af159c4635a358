-- Cards, and lists of them.
local cards = {}

local SUITS = { "♠", "♥", "♦", "♣" }
local RANKS = { "A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K" }

function cards.all()
  local all = {}
  for _, suit in ipairs(SUITS) do
    for _, rank in ipairs(RANKS) do table.insert(all, rank .. suit) end
  end
  return all
end

function cards.shuffle(list)
  for i = #list, 2, -1 do
    local j = math.random(i)
    list[i], list[j] = list[j], list[i]
  end
  return list
end

function cards.find(list, card)
  for i, other in ipairs(list) do
    if other == card then return i end
  end
end

function cards.fits(card, top)
  local rank, suit = card:match("(%w+)(.+)")
  local topRank, topSuit = top:match("(%w+)(.+)")
  return rank == "8" or rank == topRank or suit == topSuit
end

return cards
