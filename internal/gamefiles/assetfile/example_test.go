package assetfile_test

import (
	"fmt"
	"log"
	"testing/fstest"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/gamefiles/assetfile"
)

func ExampleAssets() {
	files := fstest.MapFS{ // or os.DirFS, or an embed.FS
		"assets/unit.json": {Data: []byte(`{"store": "units", "components": {"Health": {"max": 50}}}`)},
		"assets/mage.json": {Data: []byte(`{"extends": "unit", "components": {"Health": {"current": 30}}}`)},
	}
	var assets assetfile.Assets
	if _, err := assets.Read(files, "assets"); err != nil {
		log.Fatal(err)
	}

	world := ecs.NewWorld(ecs.Config{})
	builtins := components.Register(world)
	if err := assets.Define(world); err != nil {
		log.Fatal(err)
	}
	mage, _ := world.Asset("mage")
	entity, _ := world.Spawn(mage)
	fmt.Println(mage.Store().Name(), *builtins.Health.Get(entity))
	// Output: units {30 50}
}
