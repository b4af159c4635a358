package main

import (
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime/pprof"
	"strconv"
	"strings"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/benchmarks"
	"github.com/tickwire/tickwire/internal/parallel/wait"
)

const pollInterval = 100 * time.Millisecond

type server struct {
	*tickwire.Server
	token  string
	cancel context.CancelFunc
	result chan error
}

func startServer(ctx context.Context) (s *server, err error) {
	game := tickwire.New("crowd")
	game.Settings.Visibility, game.Settings.MaxPlayers = "sight", maxBots
	game.Setup(func(room *tickwire.Room) error { return benchmarks.SetUpCrowd(room) })
	s = &server{token: rand.Text(), result: make(chan error, 1)}
	logger := slog.New(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: slog.LevelWarn}))
	if s.Server, err = tickwire.NewServer(game, tickwire.ServerConfig{Listen: "127.0.0.1:0", AdminToken: s.token, Logger: logger}); err != nil {
		return nil, err
	}
	ctx, s.cancel = context.WithCancel(ctx)
	go func() { s.result <- s.Run(ctx) }()
	return s, nil
}

func (s *server) stop() error {
	s.cancel()
	return <-s.result
}

// metrics holds samples by their name and labels, as /metrics spells them.
type metrics map[string]float64

func (s *server) scrape() metrics {
	request, response := httptest.NewRequest(http.MethodGet, "http://localhost/metrics", nil), httptest.NewRecorder()
	request.RemoteAddr = "127.0.0.1:0"
	request.Header.Set("Authorization", "Bearer "+s.token)
	s.Handler().ServeHTTP(response, request)
	m := metrics{}
	for line := range strings.Lines(response.Body.String()) {
		name, text, _ := strings.Cut(strings.TrimSpace(line), " ")
		if value, err := strconv.ParseFloat(text, 64); err == nil {
			m[name] = value
		}
	}
	return m
}

// A window is how much each metric grew in some time.
type window struct {
	grown   metrics
	seconds float64
}

// measure waits for every bot to join, and then watches for the run's duration.
func (s *server) measure(ctx context.Context, c config) (window, error) {
	before := s.scrape()
	for ; before["tickwire_clients"] < float64(c.bots); before = s.scrape() {
		if !wait.Sleep(ctx, pollInterval) {
			return window{}, fmt.Errorf("%.0f of %d bots have joined: %w", before["tickwire_clients"], c.bots, context.Cause(ctx))
		}
	}
	start := time.Now()
	stopProfile, err := startProfile(c.profile)
	if err != nil {
		return window{}, fmt.Errorf("-cpuprofile: %w", err)
	}
	defer stopProfile()
	if !wait.Sleep(ctx, c.duration) {
		err = context.Cause(ctx)
	}
	w := window{s.scrape(), time.Since(start).Seconds()}
	for name, value := range before {
		w.grown[name] -= value
	}
	return w, err
}

func startProfile(path string) (stop func(), err error) {
	if path == "" {
		return func() {}, nil
	}
	file, err := os.Create(path)
	if err != nil {
		return nil, err
	}
	return func() {
		pprof.StopCPUProfile()
		file.Close()
	}, pprof.StartCPUProfile(file)
}
