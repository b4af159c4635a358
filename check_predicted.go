package tickwire

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tickwire/tickwire/netsync"
)

// sentToClients lists the predicted rules, and all that clients get so that they can run them.
func sentToClients(room *Room) (notes []string, err error) {
	rules, err := netsync.PredictedRules(room)
	if rules == nil {
		return nil, err
	}
	list := func(what string, names []string) {
		if len(names) > 0 {
			notes = append(notes, fmt.Sprintf("clients %s: %s", what, strings.Join(names, ", ")))
		}
	}
	var files, assets []string
	for _, script := range slices.Concat(rules.Entries, rules.Modules) {
		files = append(files, script.File)
	}
	for _, asset := range rules.Assets {
		assets = append(assets, fmt.Sprintf("%q", asset.Name))
	}
	list("predict", rules.Rules)
	list("run the systems in this order", rules.Schedule)
	list("get the scripts", files)
	list("get the assets", assets)
	list("get the defaults of", slices.Sorted(maps.Keys(rules.Defaults)))
	return notes, nil
}
