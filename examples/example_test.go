package examples_test

import (
	"fmt"
	"log"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/examples"
)

func ExampleSnake() {
	game, err := tickwire.LoadFS(examples.Snake(), "snake")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(game.Settings.Name)
	// Output: snake
}
