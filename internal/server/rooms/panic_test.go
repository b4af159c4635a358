package rooms_test

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/internal/gamefiles"
	"github.com/tickwire/tickwire/internal/server/metrics"
	"github.com/tickwire/tickwire/internal/server/rooms"
	"github.com/tickwire/tickwire/internal/server/serverconfig"
	"github.com/tickwire/tickwire/internal/storage/saves"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/netsync"
	"github.com/tickwire/tickwire/netsync/transport"
	"github.com/tickwire/tickwire/scripting/backend"
	"github.com/tickwire/tickwire/scripting/module"
	"github.com/tickwire/tickwire/systems"
)

// This test needs a store that panics, which no Server takes. Package client has the other
// tests of rooms.

// victim is the room for which the store and the logger panic.
const victim = "victim"

// A mine panics at the calls of a lock, and the log messages, that it names.
type mine struct {
	saves.Store
	at []string

	mutex sync.Mutex
	log   strings.Builder
}

func (m *mine) step(text string) {
	for _, at := range m.at {
		if strings.Contains(text, at) {
			panic("boom")
		}
	}
}

func (m *mine) Write(line []byte) (int, error) {
	if strings.Contains(string(line), "room="+victim) {
		message, _, _ := strings.Cut(string(line), "cause=") // a traceback names the calls
		m.step(message)
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return m.log.Write(line)
}

func (m *mine) Lock(ctx context.Context, room string) (saves.Lock, saves.Save, error) {
	lock, save, err := m.Store.Lock(ctx, room)
	if err == nil && room == victim {
		lock = minedLock{lock, m}
	}
	return lock, save, err
}

type minedLock struct {
	saves.Lock
	mine *mine
}

func (c minedLock) Write(ctx context.Context, body []byte) error {
	c.mine.step("Write")
	return c.Lock.Write(ctx, body)
}

func (c minedLock) Release(ctx context.Context, final bool) error {
	defer c.mine.step("Release")
	return c.Lock.Release(ctx, final)
}

func (c minedLock) Delete(ctx context.Context) error {
	defer c.mine.step("Delete")
	return c.Lock.Delete(ctx)
}

// goGame is a game without files as rooms.Game.
type goGame struct{ *tickwire.Game }

func (g goGame) Settings() tickwire.Settings { return g.Game.Settings }
func (g goGame) Kinds() gamefiles.Kinds {
	return gamefiles.Kinds{gamefiles.MainKind: {Settings: g.Game.Settings, Public: true}}
}
func (goGame) Modules() []*module.Module                         { return nil }
func (goGame) PrepareReload(*systems.Room) (rooms.Reload, error) { return nil, errors.ErrUnsupported }

// newSet returns rooms of which the victim, after a second, closes or cannot start if its fate says so.
func newSet(t *testing.T, m *mine, fate string) *rooms.Set {
	game := tickwire.New("mined")
	game.Setup(func(room *systems.Room) error {
		isVictim := room.Config().Name == victim
		if isVictim && fate == "cannot start" {
			return errors.New("no")
		}
		return room.AddSystem(systems.Func("fate", func(*systems.Tick) error {
			if isVictim && fate == "closes" && room.Now().Seconds > 1 {
				room.Close("over")
			}
			return nil
		}))
	})
	pool := backend.NewPool(0)
	config := serverconfig.WithDefaults(serverconfig.Config{Logger: slog.New(slog.NewTextHandler(m, nil))})
	set, err := rooms.New(goGame{game}, config, m, nil, nil, pool, metrics.New(func() int { return 0 }, pool))
	testkit.NoError(t, err)
	return set
}

// follow plays in a room, and returns the server's last word.
func follow(t *testing.T, set *rooms.Set, room string) error {
	listener := transport.NewMemoryListener()
	defer listener.Close()
	go func() {
		conn, _ := listener.Accept(t.Context())
		request, _ := netsync.ReadRequest(conn) // the client hears of a failure
		if link, lastWord := set.Join(t.Context(), request); link != nil {
			link.Serve(conn)
		} else {
			wire.Refuse(conn, lastWord.Code, lastWord.Reason)
		}
	}()
	player, err := client.Join(t.Context(), listener.Dial, "tickwire://memory/"+room, client.Config{ReconnectFor: -1})
	if err != nil {
		return err
	}
	defer player.Close()
	for err == nil {
		err = player.Next(t.Context())
	}
	return err
}

func TestAPanicAroundARoomsEndStaysWithThatRoom(t *testing.T) {
	const shutDown, refused = "the server is shutting down", "the room cannot start"
	for _, c := range []struct {
		fate     string
		at       []string
		lastWord string
		isLost   bool // Run says that the room was not saved
	}{
		{"closes", []string{"Delete"}, "over", false},
		{"closes", []string{"the room has closed"}, "over", false},
		{"runs", []string{"Release"}, shutDown, true},
		{"runs", []string{"Write"}, shutDown, true},
		{"runs", []string{"Write", "cannot be saved"}, shutDown, true},
		{"cannot start", []string{"Release"}, refused, false},
		{"cannot start", []string{refused}, refused, false},
	} {
		t.Run(c.fate+" at "+strings.Join(c.at, " and "), func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				folder, err := saves.OpenFolder(t.TempDir(), saves.FolderConfig{})
				testkit.NoError(t, err)
				m := &mine{Store: folder, at: c.at}
				set := newSet(t, m, c.fate)
				var running sync.WaitGroup
				for room, want := range map[string]string{victim: c.lastWord, "bystander": shutDown} {
					running.Go(func() {
						if err := follow(t, set, room); !strings.Contains(err.Error(), want) {
							t.Errorf("the client of %s heard %q, want %q", room, err, want)
						}
					})
				}
				ctx, stop := context.WithTimeout(t.Context(), 3*time.Second)
				defer stop()
				if err := set.Run(ctx); (err != nil) != c.isLost || c.isLost && !strings.Contains(err.Error(), "room "+victim+":") {
					t.Errorf("Run returned %v", err)
				}
				running.Wait()
				if log := m.log.String(); !strings.Contains(log, "panic: boom") {
					t.Errorf("the log lacks the panic:\n%s", log)
				}
				if c.fate == "closes" && folder.Has(t.Context(), victim) {
					t.Error("the closed room has left its save")
				}
				testkit.NoError(t, folder.Close()) // it fails while a lock is left
			})
		})
	}
}
