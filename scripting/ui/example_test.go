package ui_test

import (
	"fmt"

	"github.com/tickwire/tickwire/scripting/ui"
)

func ExampleFind() {
	// A host gets these from Tree.Windows.
	windows := []ui.Window{{Title: "Shop", Root: &ui.Element{ID: 1, Children: []*ui.Element{
		{ID: 2, Kind: ui.Button, Name: "buy", Text: "Buy"},
	}}}}

	button := ui.Find(windows, "buy")
	fmt.Println(button.ID, button.Kind, button.Text)
	// Output: 2 Button Buy
}
