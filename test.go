package tickwire

import (
	"context"
	"fmt"
	"strings"

	"github.com/tickwire/tickwire/internal/gamefiles"
	"github.com/tickwire/tickwire/scripting"
	"github.com/tickwire/tickwire/scripting/luatest"
	"github.com/tickwire/tickwire/systems/outbox"
	"github.com/tickwire/tickwire/systems/roomtest"
)

// TestResult is the outcome of one test in Lua. [luatest.Result] describes each field:
//
//	go doc github.com/tickwire/tickwire/scripting/luatest.Result
type TestResult = luatest.Result

// NewTestServer returns a stand-in for a server of this game, for tests in Go. It has no network, clock or
// database. Its rooms pass what they print to printLine, which may be nil. Close it at the end of the test.
func (g *Game) NewTestServer(printLine func(string)) *roomtest.Server {
	return roomtest.NewServer(!g.Settings.PlayersCannotStartRooms, func(spec roomtest.Spec, nonce outbox.Nonce) (*Room, error) {
		return g.NewRoom(RoomConfig{
			Name: spec.Name, Kind: spec.Kind, Options: spec.Options, Seed: spec.Seed, Listed: spec.Listed, Created: spec.Created,
			Nonce: nonce, Print: printLine,
		})
	})
}

// Test runs the tests in the game's folder tests, and reports each. If only is not empty, it runs just the tests
// whose name or file contains that text. An error means that the tests could not be read, or that ctx has ended.
func (g *Game) Test(ctx context.Context, only string, report func(TestResult)) error {
	if g.origin == nil {
		return fmt.Errorf("%w with tests", ErrNoFolder)
	}
	tests, err := gamefiles.OpenTests(g.origin.fsys)
	if err != nil {
		return err
	}
	config := luatest.Config{NewServer: g.NewTestServer, Require: func(name string) (scripting.Source, error) {
		if script, isHelper := tests.Require(name); isHelper {
			return sourceOf(script), nil
		}
		return g.require(name)
	}}
	for _, file := range tests.Files {
		config.Selects = func(name string) bool { return strings.Contains(name, only) || strings.Contains(file.Name, only) }
		luatest.Run(ctx, sourceOf(file), config, report)
	}
	return ctx.Err()
}
