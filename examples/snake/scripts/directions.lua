-- The four ways that a snake can go. The y axis points up.
return {
  names = { "up", "down", "left", "right" },
  up = { x = 0, y = 1, opposite = "down" },
  down = { x = 0, y = -1, opposite = "up" },
  left = { x = -1, y = 0, opposite = "right" },
  right = { x = 1, y = 0, opposite = "left" },
}
