-- A* with a binary heap, across a grid with walls that have gaps.
local WIDTH = 32
local solid = {}
for y = 0, WIDTH - 1 do
  for x = 0, WIDTH - 1 do
    local border = x == 0 or y == 0 or x == WIDTH - 1 or y == WIDTH - 1
    solid[y * WIDTH + x + 1] = border or (x % 4 == 0 and (y + x * 3) % 11 > 1)
  end
end
local steps = { 1, -1, WIDTH, -WIDTH }

local function push(heap, node)
  local i = #heap + 1
  heap[i] = node
  while i > 1 and heap[i // 2].score > node.score do
    heap[i], heap[i // 2] = heap[i // 2], node
    i = i // 2
  end
end

local function pop(heap)
  local top, last = heap[1], table.remove(heap)
  local size, i = #heap, 1
  if size == 0 then return top end
  while i * 2 <= size do
    local child = i * 2
    if child < size and heap[child + 1].score < heap[child].score then child = child + 1 end
    if heap[child].score >= last.score then break end
    heap[i], i = heap[child], child
  end
  heap[i] = last
  return top
end

local function distance(a, b)
  return math.abs((a - 1) % WIDTH - (b - 1) % WIDTH) + math.abs((a - 1) // WIDTH - (b - 1) // WIDTH)
end

local function search(start, goal)
  local open, cost, from = { { cell = start, score = 0 } }, { [start] = 0 }, {}
  while #open > 0 do
    local cell = pop(open).cell
    if cell == goal then
      local path = {}
      while cell do path[#path + 1], cell = cell, from[cell] end
      return path
    end
    for _, step in ipairs(steps) do
      local next, nextCost = cell + step, cost[cell] + 1
      if not solid[next] and (not cost[next] or nextCost < cost[next]) then
        cost[next], from[next] = nextCost, cell
        push(open, { cell = next, score = nextCost + distance(next, goal) })
      end
    end
  end
end

return function(seed)
  local start, goal = (seed % 30 + 1) * WIDTH + 2, (seed * 7 % 30 + 1) * WIDTH + WIDTH - 1
  local path, sum = search(start, goal), 0
  assert(path[1] == goal and path[#path] == start and #path > distance(start, goal))
  for _, cell in ipairs(path) do sum = sum + cell end
  return sum
end
