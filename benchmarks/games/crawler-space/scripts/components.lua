local ITEMS = { "gold", "potion", "gem" }
World:Component("Run", { level = "int", left = "int", state = { type = "enum", values = { "playing", "won", "lost" } } })
World:Component("Hero", {
  moveX = { type = "float", send = "never" }, moveY = { type = "float", send = "never" },
  cooldown = { type = "int", send = "never" },
})
World:Component("Monster", { cooldown = { type = "int", send = "never" } })
World:Component("Bolt", { ticks = { type = "int", default = 30, send = "never" }, by = { type = "entity", send = "never" } })
World:Component("Loot", { item = { type = "enum", values = ITEMS } })
World:Component("Bag", { items = { type = "string[]", send = "owner" }, counts = { type = "int[]", send = "owner" } })
World:Component("Progress", { xp = "int", earned = "int", kills = "int" })
World:Component("Chat", { who = "string[]", text = "string[]" })
World:Component("Party", { leader = "entity", members = "entity[]", level = { type = "enum", values = { "easy", "normal", "hard" } } })
World:Component("Travel", { room = { type = "string", send = "owner" } })
World:Component("Board", { names = "string[]", xp = "int[]" })
World:Component("Down")
