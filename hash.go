package tickwire

import (
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// alwaysHashed names the settings that are part of every game's hash. Any other setting is
// part of it only where a game sets it, so a build with more settings gives the same hash.
// Recordings and a cluster's nodes compare hashes across builds, so this list never changes.
var alwaysHashed = []string{
	"Name", "TickRate", "MaxPlayers", "Visibility", "ReconnectSeconds", "KeepPlayers", "Uploads", "Plane", "Limits",
	"Entities", "CommandBytes", "CommandsPerSecond", "CommandBurst", "CommandBytesPerSecond",
	"WaitingCommands", "WaitingEvents", "Instructions", "MemoryMiB",
}

// Hash identifies the game's scripts, assets, maps, Settings and kinds, wherever its folder is and
// whichever build of Tickwire runs it. Its name, modules, images and Go code do not count.
func (g *Game) Hash() string { return g.digest.Hash(g.describeSettings()) }

// describeSettings writes the settings of the game, and then those of each kind that game.json or Go code describes.
func (g *Game) describeSettings() string {
	settings := g.Settings
	settings.Name = "" // The name defaults to the folder's name, and no rule reads it.
	text := namedValues(reflect.ValueOf(settings))
	for _, name := range slices.Sorted(maps.Keys(g.kinds)) {
		kind := g.kinds[name]
		options, _ := json.Marshal(kind.Options) // NewRoom refuses options that cannot be saved.
		text += fmt.Sprintf(" %s:{%s %t %s}", name, namedValues(reflect.ValueOf(kind.settings(settings))), kind.Public, options)
	}
	return text
}

// namedValues writes settings as in "{TickRate:30 Limits:{Entities:5}}".
func namedValues(settings reflect.Value) string {
	var pairs []string
	for field, value := range settings.Fields() {
		switch {
		case value.IsZero() && !slices.Contains(alwaysHashed, field.Name):
		case value.Kind() == reflect.Struct:
			pairs = append(pairs, field.Name+":"+namedValues(value))
		default:
			pairs = append(pairs, fmt.Sprintf("%s:%v", field.Name, value))
		}
	}
	return "{" + strings.Join(pairs, " ") + "}"
}
