package tickwire_test

import (
	"fmt"
	"log"
	"testing/fstest"

	"github.com/tickwire/tickwire"
)

func ExampleGame_Reload() {
	script := &fstest.MapFile{Data: []byte(`World:OnStart(function() World:Spawn({ Health = {} }) end)`)}
	game, err := tickwire.LoadFS(fstest.MapFS{"game.lua": script}, "example")
	if err != nil {
		log.Fatal(err)
	}
	room, err := game.NewRoom(tickwire.RoomConfig{Print: func(line string) { fmt.Println(line) }})
	if err != nil {
		log.Fatal(err)
	}
	defer room.Release()

	script.Data = []byte(`World:OnLoad(function() print("still here: " .. World:Count("Health")) end)`)
	next, err := game.Reread()
	if err == nil {
		err = next.Reload(room)
	}
	if err != nil {
		fmt.Println("the old code runs on:", err)
	}
	// Output: still here: 1
}
