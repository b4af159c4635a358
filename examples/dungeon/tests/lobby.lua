local function formParty(room, ...)
  local leader = ...
  for _, player in ipairs({ ... }) do
    room:Send(player, "follow", { leader = leader })
    room:Tick(1)
  end
end

Test("a party gets a private dungeon, as deep as its best hero's level", function(t)
  local lobby = t:Room()
  local ann, bob = lobby:Join("ann"), lobby:Join("bob")
  bob.Progress.level = 3
  formParty(lobby, ann, bob)
  local asked = lobby:Send(bob, "embark")
  lobby:Tick(1)
  t:Equal(asked.reason, "Only a party's leader can do that.")

  lobby:Send(ann, "embark")
  lobby:Tick(1)
  local dungeon = lobby:Follow(ann)
  t:Equal(lobby:Follow(bob).Name, dungeon.Name)
  t:Equal(dungeon.World:First("Quest").Quest.level, 3)
  t:Equal(dungeon:TryJoin("eve"), nil)
end)

Test("a party has four seats, and ends when its leader leaves", function(t)
  local lobby = t:Room()
  local ann = lobby:Join("ann")
  formParty(lobby, ann, lobby:Join("bob"), lobby:Join("cat"), lobby:Join("dan"))
  local asked = lobby:Send(lobby:Join("eve"), "follow", { leader = ann })
  lobby:Tick(1)
  t:Equal(asked.reason, "That party is full.")
  lobby:Leave(ann)
  lobby:Tick(1)
  t:Equal(lobby.World:Count("Party"), 0)
end)

Test("the queue matches strangers of about one level", function(t)
  local lobby = t:Room()
  local ann, old, bob = lobby:Join("ann"), lobby:Join("old"), lobby:Join("bob")
  old.Progress.level, bob.Progress.level = 9, 2
  for _, player in ipairs({ ann, old, bob }) do lobby:Send(player, "queue") end
  lobby:Wait(6)
  t:Equal(lobby:Follow(ann).Name, lobby:Follow(bob).Name)
  t:True(old:Has("Queued"))
end)

Test("a potion costs gold, and nobody else sees the bag", function(t)
  local lobby = t:Room()
  local ann, bob = lobby:Join("ann"), lobby:Join("bob")
  ann.Bag.gold = 7
  lobby:Send(ann, "buy")
  local second = lobby:Send(ann, "buy")
  lobby:Tick(1)
  t:Equal(ann.Bag, { gold = 2, potions = 2, gems = 0 })
  t:Equal(second.reason, "A potion costs 5 gold.")
  t:False(lobby:Sees(bob, ann, "Bag.gold"))
end)
