package doctest_test

import (
	"cmp"
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
	"github.com/tickwire/tickwire/netsync/transport"
)

const (
	adminToken = "the-manuals-admin-token"
	anyURL     = "JOIN-URL"
)

// played names the game that a page's clients join, unless that is snake.
var played = map[string]string{guide: "arena"}

// ownServer starts the server that stands in for any that the page names.
func (r *reader) ownServer() *tickwire.Server {
	if r.server != nil {
		return r.server
	}
	game := testgame.LoadDir(r.t, filepath.Join(root, "examples", cmp.Or(played[r.page], "snake")))
	if r.page == "docs/services.md" { // The page posts a command that no example has.
		game = testgame.Lua(r.t, `Commands:Define("grant", { params = { gold = "int" }, run = function() end })`)
	}
	game.Settings.Uploads = "any"
	r.server = testgame.Serve(r.t, game, tickwire.ServerConfig{Listen: "127.0.0.1:0", AdminToken: adminToken}).Server
	return r.server
}

// aimAtOwnServer replaces the join URL that follows a command's name, and keeps its room.
func (r *reader) aimAtOwnServer(args []string) []string {
	own, err := transport.ParseURL(r.ownServer().URL())
	testkit.NoError(r.t, err)
	if args[1] != anyURL {
		written, err := transport.ParseURL(strings.TrimSuffix(args[1], "#PIN"))
		testkit.NoError(r.t, err)
		own.Room = written.Room
	}
	return slices.Replace(slices.Clone(args), 1, 2, own.String())
}

// curl hands the request to the server's handler, without a socket.
func (r *reader) curl(args []string) error {
	flags := pflag.NewFlagSet("curl", pflag.ContinueOnError)
	method, header := flags.StringP("request", "X", http.MethodGet, ""), flags.StringP("header", "H", "", "")
	body := flags.StringP("data", "d", "", "")
	if err := flags.Parse(args); err != nil {
		return err
	}
	if flags.Changed("data") && !flags.Changed("request") {
		*method = http.MethodPost
	}
	request, answer := httptest.NewRequest(*method, flags.Arg(0), strings.NewReader(*body)), httptest.NewRecorder()
	request.RemoteAddr = "127.0.0.1:1"
	if name, value, isGiven := strings.Cut(*header, ": "); isGiven {
		request.Header.Set(name, value)
	}
	r.ownServer().Handler().ServeHTTP(answer, request)
	if answer.Code >= http.StatusMultipleChoices {
		return fmt.Errorf("status %d: %s", answer.Code, answer.Body)
	}
	return nil
}
