-- Calls of all kinds: recursive, of small helpers, of closures and of methods.
local function fibonacci(n)
  if n < 2 then return n end
  return fibonacci(n - 1) + fibonacci(n - 2)
end

local function clamp(value, low, high) return math.max(low, math.min(high, value)) end

local function split(amount, share)
  local part = amount * share // 100
  return part, amount - part
end

local function counter()
  local total = 0
  return function(amount)
    total = total + amount
    return total
  end
end

local Fighter = {}
Fighter.__index = Fighter

function Fighter:isAlive() return self.health > 0 end

function Fighter:hurt(damage)
  local blocked, taken = split(damage, self.armour)
  self.health = clamp(self.health - taken, 0, 100)
  return blocked
end

return function(seed)
  local fighter, tally, blocked = setmetatable({ health = 100, armour = 20 + seed % 50 }, Fighter), counter(), 0
  for turn = 1, 300 do
    blocked = tally(fighter:hurt(turn % 17 + 3))
    if not fighter:isAlive() then fighter.health = 100 end
  end
  assert(fibonacci(14) == 377)
  return blocked + fighter.health
end
