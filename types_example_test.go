package tickwire_test

import (
	"fmt"
	"log"
	"strings"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/examples"
)

func ExampleGame_Types() {
	game, err := tickwire.LoadFS(examples.Snake(), "snake")
	if err != nil {
		log.Fatal(err)
	}
	types, err := game.Types()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(types.TypeScript[strings.Index(types.TypeScript, "turn:"):])
	// Output:
	// turn: {
	//     direction: "up" | "down" | "left" | "right";
	//   };
	// };
}
