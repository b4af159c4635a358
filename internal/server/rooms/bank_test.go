package rooms_test

// These helpers serve testdata/bank, in which each account starts with 10 gold, and each room has a chest.

import (
	"context"
	"database/sql"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/storage/accounts"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
)

type (
	Purse struct{ Gold int32 }
	Chest struct{ Gold, Status int32 }
)

const emptyTimeout = 2 * time.Second

type bank struct {
	*testgame.Server
	t *testing.T
}

func serveBank(t *testing.T, config tickwire.ServerConfig) *bank {
	config.EmptyRoomTimeout, config.AdminToken = emptyTimeout, "the-admin-token-of-the-bank"
	return &bank{testgame.Serve(t, testgame.LoadDir(t, "testdata/bank"), config), t}
}

// withBank runs a test in virtual time, on a server with a data folder.
func withBank(t *testing.T, test func(*testing.T, *bank)) {
	synctest.Test(t, func(t *testing.T) { test(t, serveBank(t, tickwire.ServerConfig{Data: t.TempDir()})) })
}

// crashImage returns a copy of the data folder, as a crash at this moment would leave it.
func (b *bank) crashImage() string {
	synctest.Wait()
	image := b.t.TempDir()
	testkit.NoError(b.t, os.CopyFS(image, os.DirFS(b.Config.Data)))
	return image
}

// crash returns a server that starts from what a crash at this moment would leave.
func (b *bank) crash() *bank { return serveBank(b.t, tickwire.ServerConfig{Data: b.crashImage()}) }

// sql runs a statement behind the server's back.
func (b *bank) sql(statement string) {
	db := testkit.Must(sql.Open("sqlite", accounts.In(b.Config.Data)+"?_pragma=busy_timeout(10000)"))
	defer db.Close()
	testkit.Must(db.Exec(statement))
}

func (b *bank) breakDatabase()  { b.sql(`ALTER TABLE accounts RENAME TO gone`) }
func (b *bank) repairDatabase() { b.sql(`ALTER TABLE gone RENAME TO accounts`) }

// operate uses the database as `tickwire data` does.
func (b *bank) operate(work func(context.Context, *accounts.DB) error) {
	db := testkit.Must(accounts.Open(b.t.Context(), accounts.In(b.Config.Data)))
	testkit.NoError(b.t, errors.Join(work(b.t.Context(), db), db.Close()))
}

func (b *bank) dropped() (gold int) {
	b.operate(func(ctx context.Context, db *accounts.DB) error {
		rows, err := db.Top(ctx, "dropped", 10)
		for _, row := range rows {
			gold += int(row.Score)
		}
		return err
	})
	return gold
}

func (b *bank) runs(room string) bool {
	return slices.ContainsFunc(b.Rooms(), func(info tickwire.RoomInfo) bool { return info.Name == room })
}

func (b *bank) metrics() string {
	request, response := httptest.NewRequestWithContext(b.t.Context(), http.MethodGet, "http://localhost/metrics", nil), httptest.NewRecorder()
	request.RemoteAddr = "127.0.0.1:50000"
	request.Header.Set("Authorization", "Bearer "+b.Config.AdminToken)
	b.Handler().ServeHTTP(response, request)
	return response.Body.String()
}

func secretOf(name string) string { return "the long secret of " + name }

type guest struct {
	*client.Client
	t     *testing.T
	moves []client.Move
}

func (b *bank) tryEnter(room, name string) (g *guest, err error) {
	g = &guest{t: b.t}
	g.Client, err = b.TryJoin(b.Dial, room, client.Config{
		Name: name, GuestSecret: secretOf(name), OnMove: func(move client.Move) { g.moves = append(g.moves, move) },
	})
	return g, err
}

func (b *bank) enter(room, name string) *guest {
	b.t.Helper()
	g, err := b.tryEnter(room, name)
	testkit.NoError(b.t, err)
	return g
}

func (g *guest) playUntil(isSo func() bool) {
	g.t.Helper()
	for ctx := testkit.Context(g.t); !isSo(); {
		testkit.NoError(g.t, g.Next(ctx))
	}
}

// do runs a command, and waits for its outcome.
func (g *guest) do(command string, params ecs.Fields) {
	g.t.Helper()
	isDone := false
	testkit.NoError(g.t, g.Send(command, params, func(err error) { isDone = true; testkit.NoError(g.t, err) }))
	g.playUntil(func() bool { return isDone })
}

// travel runs a command that moves the player, and waits for the arrival.
func (g *guest) travel(command string, params ecs.Fields) client.Move {
	g.t.Helper()
	before := len(g.moves)
	testkit.NoError(g.t, g.Send(command, params, nil))
	g.playUntil(func() bool { return len(g.moves) > before })
	return g.moves[before]
}

// end plays until the server ends the connection.
func (g *guest) end() (err error) {
	for ctx := testkit.Context(g.t); err == nil; {
		err = g.Next(ctx)
	}
	return err
}

func (g *guest) gold() (gold int) {
	for entity, purse := range ecs.NewQuery1[Purse](g.World()).All() {
		if entity == g.Player() {
			gold = int(purse.Gold)
		}
	}
	return gold
}

func (g *guest) chest() (chest Chest) {
	for _, c := range ecs.NewQuery1[Chest](g.World()).All() {
		chest = *c
	}
	return chest
}

func wantCode(t *testing.T, err error, code client.Code, reason string) {
	t.Helper()
	testkit.ErrorContains(t, err, reason)
	if refusal, _ := errors.AsType[*client.ServerError](err); refusal == nil || refusal.Code != code {
		t.Fatalf("got %v, want the code %v", refusal, code)
	}
}
