package browsertest_test

import (
	"slices"
	"testing"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/integration/browsertest"
)

const crateGame = `
World:Component("Crate", { gold = { type = "int", send = "never" }, tags = "string[]" })
World:OnStart(function() World:Spawn({ NetComponent = {}, Position = { x = 1 }, Crate = { tags = { "old" } } }) end)
Commands:Define("push", { from = "player", params = { by = "int" }, run = function(params)
  if params.by < 0 then return false, "crates are not pulled" end
  local position = World:First("Crate").Position
  position.x = position.x + params.by
end })
Commands:Define("cry", { from = "player", run = function() World:First("Crate"):Notify("died", { score = 4 }) end })
Commands:Define("burn", { from = "player", run = function() World:First("Crate"):Despawn() end })
`

func TestTheESModuleThroughItsExample(t *testing.T) {
	server := serveGame(t, script(crateGame), tickwire.ServerConfig{})
	page := browsertest.Open(t, server.PageURL()+"example/")
	page.WaitText("1.0, 0.0, 0.0")
	page.Run(`command.value = "push"; params.value = '{"by": 2}'`)
	page.Click("button")
	page.WaitText("push: done")
	page.WaitText("3.0, 0.0, 0.0")

	got := browsertest.Eval[[]string](page, `import("./example.js").then(async ({ client }) => {
		const heard = [], note = (...words) => heard.push(words.map(String).join(" "))
		const fault = ({ name, code, message }) => note(name, code, message)
		const [crate] = client.query("Crate", "Position")
		note(client.room, client.entities.get(client.player).components.Player.name, crate.store, crate.asset)
		client.onAdded("Crate", (entity, { gold, tags }) => note("added", entity === crate, gold, tags))
		const stop = client.onChanged("Position", (_, old, now) => note("changed", old.x, now.x))
		client.onRemoved("Position", (_, old) => note("removed", old.x, client.entities.has(crate.id)))
		client.onNotification("died", (data, about) => note("died", data.score, about === crate.id))
		await client.send("push", { by: 1 })
		stop()
		await client.send("push", { by: 1 })
		note("at", crate.components.Position.x)
		await client.send("push", { by: -1 }).catch(fault)
		await client.send("cry")
		await client.send("burn")
		client.close()
		note((await new Promise(done => client.onClose(done))).code)
		await client.send("cry").catch(fault)
		return heard
	})`)
	want := []string{
		"main Example main null", "added true undefined old", "changed 3 4", "at 5", "TickwireError refused crates are not pulled",
		"died 4 true", "removed 5 false", "closed", "TickwireError not-sent the client is closed",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
	page.WaitText("died with a score of 4")
	page.Wait(`document.querySelector("tbody").rows.length === 0`)
}
