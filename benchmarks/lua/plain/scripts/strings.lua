-- Builds a chat log, and takes it apart again.
local names = { "Ada", "Brendan", "Chiara", "Dmitri", "Eve" }
local items = { "rusty sword", "healing potion", "oak shield", "map of the caves" }

return function(seed)
  local lines = {}
  for i = 1, 50 do
    local name, item = names[(seed + i) % #names + 1], items[seed * i % #items + 1]
    lines[i] = string.format("[%02d:%02d] %s", i // 60, i % 60, name) .. ": /give " .. (seed + i) .. " " .. item
  end
  local log = table.concat(lines, "\n")

  local given, total, length = {}, 0, 0
  for line in log:gmatch("[^\n]+") do
    local name, amount, item = line:match("^%[%d+:%d+%] (%a+): /give (%d+) (.+)$")
    local key = name:lower() .. "/" .. item:gsub(" ", "_")
    given[key] = (given[key] or 0) + tonumber(amount)
    total = total + tonumber(amount)
    if line:find("potion", 1, true) then length = length + #(item:sub(1, 1):upper() .. item:sub(2)) end
  end
  assert(total == 50 * seed + 1275)

  for key, amount in pairs(given) do length = length + #key * amount + key:byte(1) end
  return length
end
