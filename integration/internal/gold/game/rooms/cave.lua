-- A cave closes in the tick in which its player leaves, and the player takes along whatever lies in the chest.
Players:OnLeave(function(player)
  Take(player, World:First("Chest").Chest.gold)
  Room:Close("the cave has fallen in")
end)
