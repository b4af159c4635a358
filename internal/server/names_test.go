package server_test

import (
	"testing"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/netsync/transport"
)

func TestAWelcomeNamesTheComponentsOfOtherKindsOfRoom(t *testing.T) {
	s := testgame.Serve(t, testgame.Load(t, testkit.Files{
		"game.lua":       `World:Component("Gold", { amount = "int" })`,
		"rooms/cave.lua": `World:Component("Light", { radius = "int" })`,
	}), tickwire.ServerConfig{})
	conn, err := s.Dial(t.Context(), transport.URL{})
	testkit.NoError(t, err)
	defer conn.Close()
	testkit.NoError(t, conn.WriteFrame(wire.Hello{Features: wire.FeatureNames, Room: "main"}.Append(nil)))
	frame, err := conn.ReadFrame(wire.MaxServerFrameBytes)
	testkit.NoError(t, err)
	welcome, err := wire.ParseWelcome(frame)
	testkit.NoError(t, err)
	testkit.DeepEqual(t, welcome.KindComponents, []string{"Light"})
}
