-- Returns a function that adds a line to the room's chat.
local LINES_KEPT = 6

World:Component("Chat", { lines = "string[]" })
World:OnStart(function() World:Spawn({ NetComponent = {}, Chat = {} }) end)

return function(line)
  local lines = World:First("Chat").Chat.lines
  table.insert(lines, line)
  if #lines > LINES_KEPT then table.remove(lines, 1) end
end
