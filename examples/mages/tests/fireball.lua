local function duel(t)
  local room = t:Room()
  local ann = room:Join("ann")
  local target = room.World:Spawn("unit", { Health = { current = 30 } })
  for mage in ann:Owned("Mana") do return room, ann, { caster = mage, target = target } end
end

Test("a fireball burns its target, and the player hears of it", function(t)
  local room, ann, cast = duel(t)
  room:Send(ann, "fireball", cast)
  room:Tick()
  t:Equal(cast.target.Health.current, 20)
  t:Equal(room:Heard(ann), { { name = "burned", entity = cast.target, data = { damage = 10 } } })
end)

Test("a second fireball has to wait for mana", function(t)
  local room, ann, cast = duel(t)
  room:Send(ann, "fireball", cast)
  local early = room:Send(ann, "fireball", cast)
  room:Wait(4)
  t:Equal(early.reason, "not enough mana")
  t:Near(cast.caster.Mana.current, 12)
end)
