-- As much of Tickwire's API as lets C Lua run a workload's game.lua. A component is a plain table, and the tables
-- of one name are in one array, which is the quickest way that C Lua has. All entities need the same components.
Room, Time, World, Commands, Columns = { Options = {} }, {}, {}, {}, {}
local systems, order, commands, start = {}, {}, {}, nil

function World:Component(name) Columns[name] = {} end
function World:OnStart(fn) start = fn end
function World:Query(name) return ipairs(Columns[name]) end
function Commands:Define(name, options) commands[name] = options.run end

function World:Spawn(components)
  for name, fields in pairs(components) do table.insert(Columns[name], fields) end
end

local function loop(query, each)
  local a, b, c = Columns[query[1]], Columns[query[2]], Columns[query[3]]
  return ({
    function() for i = 1, #a do each(a[i]) end end,
    function() for i = 1, #a do each(a[i], b[i]) end end,
    function() for i = 1, #a do each(a[i], b[i], c[i]) end end,
  })[math.min(#query, debug.getinfo(each).nparams)]
end

function World:System(name, options)
  if not systems[name] then table.insert(order, name) end
  systems[name] = options.run or loop(options.query, options.each)
end

World:Component("Position")

-- Serve answers each line of its input with one line: "tick" with the seconds that a tick takes, and the name of a
-- command with what that command prints.
function Serve()
  io.stdout:setvbuf("line")
  start()
  for request in io.lines() do
    if request == "tick" then
      local began = os.clock()
      for i = 1, #order do systems[order[i]]() end
      print(os.clock() - began)
    else
      commands[request]()
    end
  end
end
