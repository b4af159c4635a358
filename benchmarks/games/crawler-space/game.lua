-- The game of ../crawler, with the built-in map, Collider, Seek and touches in place of its own.
-- A game has one kind of room, so the room's name decides what it is:
--   lobby              parties, chat and the leaderboard
--   run-LEVEL-CODE     one party's dungeon
--   main               an endless practice dungeon with auto-fire, because sim and bench can only run "main"
require("components")
require("chat")
require("lobby")
require("run")
require("heroes")
require("monsters")
