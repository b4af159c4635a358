package main

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"

	"github.com/tickwire/tickwire/benchmarks"
	"github.com/tickwire/tickwire/internal/web"
)

// spareTicks are enough for a client to join, and for Node to warm up.
const spareTicks = 60

// startClient runs Tickwire's JavaScript client in Node, on the recorded frames of swarm.
func (s scripts) startClient(ctx context.Context, workload string, entities, rounds int) (*nodeSide, error) {
	frames, places, err := benchmarks.SwarmFrames(entities, spareTicks+(1+rounds)*ticksPerRound)
	if err != nil {
		return nil, err
	}
	swarm, err := json.Marshal(map[string]any{"frames": frames, "places": places})
	site, bundle := web.New(web.Game{}, nil, func() (info web.ConnectInfo, _ error) { return info, nil }, slog.New(slog.DiscardHandler)), httptest.NewRecorder()
	defer site.Close()
	site.ServeHTTP(bundle, httptest.NewRequest(http.MethodGet, "/tickwire.js", nil))
	if err = errors.Join(err,
		os.WriteFile(filepath.Join(s.folder, "swarm.json"), swarm, 0o644),
		os.WriteFile(filepath.Join(s.folder, "client.js"), bundle.Body.Bytes(), 0o644),
	); err != nil {
		return nil, err
	}
	return s.start(ctx, "tickwire-"+workload, entities, 0)
}
