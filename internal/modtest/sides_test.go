package modtest

import (
	"testing"
	"testing/synctest"

	"github.com/tickwire/tickwire/scripting/frontend"
)

func TestTheHalvesShareTablesButNoGlobals(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := serve(t, openGame("").game(t)).join("ann", plainModule("Plain", `print("global", mine)`), reflexModule("M",
			`mine = 1  Network:OnTableReceived(function(m) print("down", m.n, yours) end)  Network:SendTable({ n = 1 })`,
			`yours = 1  Network:OnTableReceived(function(m) print("up", m.n, mine)  Network:SendTable({ n = m.n + 1 }) end)`))
		equal(t, p.settle("M").State, frontend.Running)
		contains(t, p.await("up"), "[M] [", "server.lua:1]: up\t1\tnil")
		contains(t, p.await("down"), "[M] [", "main.lua:1]: down\t2\tnil")
		contains(t, p.await("global"), "[Plain] [", "global\tnil")
	})
}
