package ecs_test

import (
	"fmt"

	"github.com/tickwire/tickwire/ecs"
)

type Purse struct {
	Cents int32
	Owner string `net:"was=holder|name"`
}

func (Purse) ComponentOptions() ecs.ComponentOptions {
	return ecs.ComponentOptions{Was: []string{"Wallet"}, Version: 2, Migrate: func(old ecs.Fields, version int) (ecs.Fields, error) {
		return ecs.Fields{"cents": old["gold"].(int32) * 100}, nil
	}}
}

func ExampleComponentOptions() {
	// An earlier version of the game had this component, and saved a world with it.
	type Wallet struct {
		Gold   int32
		Holder string
	}
	earlier := ecs.NewWorld(ecs.Config{})
	e, _ := earlier.Spawn(nil, Wallet{Gold: 3, Holder: "Ann"})

	world := ecs.NewWorld(ecs.Config{})
	purses := ecs.NewMap[Purse](world)
	losses, err := world.Restore(earlier.AppendState(nil), nil)
	fmt.Println(*purses.Get(e), losses, err)
	// Output: {300 Ann} [] <nil>
}
