package server_test

import (
	"context"
	"log/slog"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/netsync/transport"
)

func TestAServerLimitsPrintAndCountsWhatItDrops(t *testing.T) {
	for text, want := range map[string]struct{ least, most int }{
		`"short"`:              {1000, 1300}, // a burst of lines, and three seconds' worth
		`("x"):rep(1000)`:      {327, 426},   // the same in bytes
		`("x"):rep(1000 * 99)`: {19, 26},     // each is cut to 16 KiB
	} {
		synctest.Test(t, func(t *testing.T) {
			script := `local text = ` + text + ` World:System("s", { run = function() for _ = 1, Time.Tick <= 60 and 50 or 0 do print(text) end end })`
			game, err := tickwire.LoadFS(fstest.MapFS{"game.lua": {Data: []byte(script)}}, "chatty")
			if err != nil {
				t.Fatal(err)
			}
			var log strings.Builder
			printed := 0
			server, err := tickwire.NewServer(game, tickwire.ServerConfig{
				Listener: transport.NewMemoryListener(), Logger: slog.New(slog.NewTextHandler(&log, nil)), Print: func(string) { printed++ },
			})
			if err != nil {
				t.Fatal(err)
			}
			ctx, cancel := context.WithTimeout(t.Context(), 3*time.Second)
			defer cancel()
			if err := server.Run(ctx); err != nil {
				t.Fatal(err)
			}
			dropped, warnings := 0, regexp.MustCompile(`lines were dropped.* count=(\d+)`).FindAllStringSubmatch(log.String(), -1)
			for _, warning := range warnings {
				n, _ := strconv.Atoi(warning[1]) // it is digits
				dropped += n
			}
			if printed < want.least || printed > want.most || printed+dropped != 60*50 || len(warnings) > 2 {
				t.Errorf("%s: printed %d and dropped %d, with %d warnings", text, printed, dropped, len(warnings))
			}
		})
	}
}
