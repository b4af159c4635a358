package main

import (
	"bytes"
	"context"
	"embed"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"sync/atomic"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/netsync/transport"
	"github.com/tickwire/tickwire/systems"
)

//go:embed game.lua
var gameFiles embed.FS

// Ledger is the game's count of commands.
type Ledger struct{ Ran, Disorder int32 }

type server struct {
	url    string
	cancel context.CancelFunc
	result chan error

	ran, disorder, entities atomic.Int64 // as of the last tick
	faults                  atomic.Int64 // errors in the log
}

func startServer(seed uint64) (*server, error) {
	game, err := tickwire.LoadFS(gameFiles, "soak")
	if err != nil {
		return nil, err
	}
	s := &server{result: make(chan error, 1)}
	game.Settings.Visibility, game.Settings.ReconnectSeconds = "sight", 10
	game.Setup(s.publishCounts)
	logger := slog.New(slog.NewTextHandler(faultLog{&s.faults}, &slog.HandlerOptions{Level: slog.LevelError}))
	running, err := tickwire.NewServer(game, tickwire.ServerConfig{Listen: "127.0.0.1:0", Seed: &seed, Logger: logger})
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(context.Background())
	s.url, s.cancel = running.URL(), cancel
	go func() { s.result <- running.Run(ctx) }()
	return s, nil
}

func (s *server) publishCounts(room *tickwire.Room) error {
	if room.Config().Name != transport.DefaultRoom { // A spoiled hello may start another room, which is not counted.
		return nil
	}
	ledgers := ecs.NewQuery1[Ledger](room.World())
	return room.AddSystem(systems.Func("counts", func(*systems.Tick) error {
		for _, ledger := range ledgers.All() {
			s.ran.Store(int64(ledger.Ran))
			s.disorder.Store(int64(ledger.Disorder))
		}
		s.entities.Store(int64(room.World().Len()))
		return nil
	}))
}

func (s *server) stop() error {
	s.cancel()
	err := <-s.result
	if n := s.faults.Load(); n > 0 {
		err = errors.Join(err, fmt.Errorf("the server logged %d errors", n))
	}
	return err
}

// faultLog counts a log's records on their way to standard error.
type faultLog struct{ count *atomic.Int64 }

func (l faultLog) Write(record []byte) (int, error) {
	// Garbage now and then forms a valid request for a keyframe, which the server logs as an error although that
	// connection has no replica. Such a record is ignored. The real players count their own mismatches.
	if bytes.Contains(record, []byte("replica has gone wrong")) && bytes.HasSuffix(record, []byte(" name="+hello.Name+"\n")) {
		return len(record), nil
	}
	l.count.Add(1)
	return os.Stderr.Write(record)
}
