package browsertest_test

import (
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/integration/browsertest"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
)

func TestTheGameViewShowsBadEditsAndPauses(t *testing.T) {
	dir := t.TempDir()
	testkit.NoError(t, os.CopyFS(dir, os.DirFS("../../examples/mages")))
	server := browsertest.Serve(t, testgame.LoadDir(t, dir), tickwire.ServerConfig{Watch: true})
	page := openStock(t, server.PageURL()).awaitGame()
	page.Wait(`document.querySelector("#controls kbd")`)

	const module = "modules/controls/scripts/main.lua"
	for _, edit := range []struct{ file, code, shown string }{
		{"game.lua", "\nreturn return", "game.lua:2"},
		{module, `error("<b>at the top")`, "<b>at the top"},
		{module, `Scheduler:OnFrame(function() error("in a frame") end)`, "in a frame"},
	} {
		path := filepath.Join(dir, edit.file)
		good := testkit.Must(os.ReadFile(path))
		testkit.NoError(t, os.WriteFile(path, []byte(edit.code), 0o600))
		page.WaitText(edit.shown)
		page.Screenshot("bad-edit")
		testkit.NoError(t, os.WriteFile(path, good, 0o600))
		page.Wait(`problems.hidden`)
	}

	for _, action := range []string{"pause", "resume"} {
		request := testkit.Must(http.NewRequest(http.MethodPost, server.PageURL()+"inspector/api/rooms/main/"+action, nil))
		request.Header.Set("Authorization", "Bearer "+browsertest.AdminToken)
		testkit.NoError(t, testkit.Must(http.DefaultClient.Do(request)).Body.Close())
		page.Wait(`document.body.innerText.includes("Paused") === ("` + action + `" === "pause")`)
	}
}
