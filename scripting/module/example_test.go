package module_test

import (
	"fmt"
	"log"
	"testing/fstest"

	"github.com/tickwire/tickwire/scripting/module"
)

func ExampleLoadFS() {
	m, err := module.LoadFS(fstest.MapFS{
		"module.json":      {Data: []byte(`{"Name": "Radar"}`)},
		"scripts/main.lua": {Data: []byte(`print(Config.range)`)},
		"config.json":      {Data: []byte(`[{"key": "range", "type": "number", "value": 20, "max": 50}]`)},
		"localization.csv": {Data: []byte("Keys;English;German\nnear;Near;Nah")},
	}, "radar")
	if err != nil {
		log.Fatal(err)
	}
	config, err := m.CheckConfig(map[string]any{"range": 80})
	fmt.Println(m.Name, m.Translate("de-AT", "near"), config, err)
	// Output: Radar Nah map[range:50] <nil>
}
