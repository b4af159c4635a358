package server_test

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/internal/wire/modmsg"
	"github.com/tickwire/tickwire/netsync/transport"
)

// An uploader is a connection to a server whose game has one module. It speaks
// only the messages of modules.
type uploader struct {
	t    *testing.T
	dir  string
	conn transport.Conn
	sent uint64
}

func newUploader(t *testing.T, config tickwire.ServerConfig) *uploader {
	u := &uploader{t: t, dir: t.TempDir()}
	u.save("game.lua", "")
	u.save("modules/aim/module.json", `{"Name": "Aim", "IsReflex": true}`)
	u.save("modules/aim/scripts/main.lua", "")
	u.save("modules/aim/scripts/server.lua", `print("listed")`)
	game := testgame.LoadDir(t, u.dir)
	listener := transport.NewMemoryListener()
	config.Listener, config.Logger = listener, slog.New(slog.DiscardHandler)
	ctx, stop := context.WithTimeout(context.Background(), time.Minute)
	result := make(chan error, 1)
	go func() { result <- tickwire.Serve(ctx, game, config) }()
	t.Cleanup(func() { stop(); testkit.NoError(t, <-result) })
	u.conn = testkit.Must(listener.Dial(ctx, transport.URL{}))
	t.Cleanup(u.conn.Abort)
	testkit.NoError(t, u.conn.WriteFrame(wire.Hello{Room: transport.DefaultRoom}.Append(nil)))
	return u
}

func (u *uploader) save(name, text string) {
	path, draft := filepath.Join(u.dir, name), filepath.Join(u.t.TempDir(), "draft")
	testkit.NoError(u.t, os.MkdirAll(filepath.Dir(path), 0o777))
	testkit.NoError(u.t, os.WriteFile(draft, []byte(text), 0o666))
	testkit.NoError(u.t, os.Rename(draft, path))
}

func (u *uploader) upload(source string) {
	u.sent++
	topic, data := modmsg.Encode(modmsg.Start{Instance: uint32(u.sent), Name: "Aim", Source: source})
	testkit.NoError(u.t, u.conn.WriteFrame(wire.Message{Sequence: u.sent, Topic: topic, Data: data}.Append(nil)))
}

// nextMessage wants the next message to be an M.
func nextMessage[M modmsg.Message](u *uploader) M {
	u.t.Helper()
	for {
		frame, err := u.conn.ReadFrame(wire.MaxMessageBytes)
		testkit.NoError(u.t, err)
		if wire.TypeOf(frame) != wire.TypeMessage {
			continue
		}
		raw, err := wire.ParseMessage(frame)
		testkit.NoError(u.t, err)
		message, err := modmsg.ParseDown(raw.Topic, raw.Data)
		testkit.NoError(u.t, err)
		m, is := message.(M)
		if !is {
			u.t.Fatalf("got %#v, want a %T", message, m)
		}
		return m
	}
}

func TestAServerRunsOnlyItsGamesModulesByDefault(t *testing.T) {
	t.Parallel()
	u := newUploader(t, tickwire.ServerConfig{ModuleMemoryMiB: 3})
	testkit.Contains(t, nextMessage[modmsg.Offer](u).Modules[0].Name, "Aim")
	u.upload(`print("mine")`)
	testkit.Contains(t, nextMessage[modmsg.Refused](u).Reason, "the game's own modules")
	u.upload(`print("listed")`)
	testkit.Contains(t, nextMessage[modmsg.Console](u).Line, "listed")
	nextMessage[modmsg.Started](u)
	u.upload(`print("listed")`)
	testkit.Contains(t, nextMessage[modmsg.Refused](u).Reason, "no memory left")
}

func TestAWatchedServerRunsAnyModuleAndOffersItsOwnAnew(t *testing.T) {
	t.Parallel()
	u := newUploader(t, tickwire.ServerConfig{Watch: true})
	first := nextMessage[modmsg.Offer](u)
	testkit.Contains(t, first.Uploads, "any")
	u.upload(`local mine`)
	nextMessage[modmsg.Started](u)
	u.save("modules/aim/scripts/main.lua", `print("edited")`)
	if nextMessage[modmsg.Offer](u).Modules[0].Hash == first.Modules[0].Hash {
		t.Error("the edited module is offered under its old hash")
	}
}
