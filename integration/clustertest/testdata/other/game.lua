World:Component("Other")
