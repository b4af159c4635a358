-- Runs in both Luas before the generated calls, and prints each outcome as one line.

named = setmetatable({}, { __name = "Named", __metatable = "locked", __tostring = function() return "named" end })

local function show(value)
  if type(value) == "string" then
    return '"' .. value:gsub("[^ -~]", function(c) return "\\" .. c:byte() end) .. '"'
  elseif type(value) == "number" then -- by value, so that 1 and 1.0 are the same
    return value ~= value and "nan" or value == 0 and "0" or string.format("%.17g", value)
  elseif type(value) == "table" and value ~= named then
    local items = {}
    for i = -10, 30 do
      if value[i] ~= nil then items[#items + 1] = i .. "=" .. show(value[i]) end
    end
    return "{" .. table.concat(items, ",") .. "}"
  end
  return type(value) == "function" and "function" or tostring(value)
end

local function each(fn, ...)
  local values = table.pack(...)
  for i = 1, values.n do values[i] = fn(values[i]) end
  return table.unpack(values, 1, values.n)
end

function try(fn) print(each(show, pcall(fn))) end

function collect(...)
  local found = {}
  for a, b in ... do found[#found + 1] = show(a) .. show(b) end
  return table.concat(found, " ")
end

function edit(fn, list, ...) return list, fn(list, ...) end

function proxy(list)
  return setmetatable({}, { __index = list, __newindex = list, __len = function() return #list end })
end

function shortened(list)
  list[#list] = nil
  return list
end

function words(list)
  for i, item in ipairs(list) do list[i] = "w" .. item end
  return list
end

-- Go's and C's math may differ in the last bits.
function near(x) return x ~= x and "nan" or string.format("%.11g", x) end

-- Doubles do not hold every 64-bit integer.
function small(...)
  return each(function(v) return type(v) == "number" and near(v) or v end, ...)
end

function roundtrip(layout, ...) return string.unpack(layout, string.pack(layout, ...)) end
