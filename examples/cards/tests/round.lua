-- Seats two players and waits for the deal. Returns the one whose turn it is first.
local function deal(t)
  local room = t:Room()
  local ann, bob = room:Join("ann"), room:Join("bob")
  local state = room.World:First("Table").Table
  local first = room:WaitUntil(function() return state.turn end)
  return room, state, first, first == ann and bob or ann
end

Test("each player sees only its own cards", function(t)
  local room, _, first, second = deal(t)
  t:Equal(#first.Hand.cards, 5)
  t:True(room:Sees(first, first, "Hand.cards"))
  t:False(room:Sees(second, first, "Hand.cards"))
  t:True(room:Sees(second, first, "Hand.size"))
  t:False(room:Sees(first, room.World:First("Table"), "Table.deck"))
end)

Test("nobody plays out of turn, or sits down during a round", function(t)
  local room, _, _, second = deal(t)
  local draw = room:Send(second, "draw")
  room:Tick()
  t:Equal(draw, { ok = false, reason = "It is not your turn" })
  t:False((room:TryJoin("cy")))
end)

Test("an eight fits any card, and the first empty hand wins", function(t)
  local room, state, first = deal(t)
  state.pile, first.Hand.cards = { "K♠" }, { "8♥" }
  room:Send(first, "play", { card = "8♥" })
  room:Tick()
  t:Equal(state.pile, { "K♠", "8♥" })
  t:Equal(first.Hand, { cards = {}, size = 0, wins = 1 })
end)
