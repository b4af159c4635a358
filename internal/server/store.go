package server

import (
	"cmp"
	"context"
	"math"
	"path/filepath"

	"github.com/tickwire/tickwire/internal/server/serverconfig"
	"github.com/tickwire/tickwire/internal/storage/cluster"
	"github.com/tickwire/tickwire/internal/storage/saves"
	"github.com/tickwire/tickwire/netsync/transport/quic"
)

// openStore chooses where rooms are saved: in a cluster, in a folder, in memory or nowhere.
// It returns the server's private key, which the store keeps, or nil without a store.
func (s *Server) openStore() (identity []byte, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), clusterTimeout)
	defer cancel()
	quotaBytes := min(int64(s.config.DataQuotaMiB), math.MaxInt64>>20) << 20
	switch c := s.config; {
	case c.Cluster.NATS != "":
		c.Cluster.Name = cmp.Or(c.Cluster.Name, serverconfig.DefaultCluster)
		s.node, err = cluster.Open(ctx, cluster.Options{Config: c.Cluster, QuotaBytes: quotaBytes, Logger: c.Logger})
		if err != nil {
			return nil, err
		}
		s.store = s.node
	case c.Data != "":
		folder, err := saves.OpenFolder(c.Data, saves.FolderConfig{QuotaBytes: quotaBytes, Logger: c.Logger})
		if err != nil {
			return nil, err
		}
		s.store = folder
		path, _ := filepath.Abs(c.Data) // Abs fails only if there is no working directory.
		c.Logger.Info("rooms are saved", "folder", cmp.Or(path, c.Data))
	case s.game.Kinds().KeepsData() || s.hasProfiles:
		s.store = saves.NewMemory(quotaBytes)
		c.Logger.Info("rooms are kept in memory, until the server stops")
	default:
		return nil, nil
	}
	return s.store.Identity(ctx, quic.NewIdentity)
}

// reopenWithStore starts over for a game whose first room has shown that it has profiles. The ports are opened again,
// because their identity comes from the store.
func (s *Server) reopenWithStore() (err error) {
	if s.watched != nil {
		s.watched.Close()
	}
	if s.config.Listener == nil {
		s.Listeners.close()
	}
	s.pages.Close()
	s.Listeners, s.watched, s.hasProfiles = &Listeners{players: s.config.Listener}, nil, true
	if s.config.DefaultData != nil {
		if s.config.Data, err = s.config.DefaultData(); err != nil {
			return err
		}
	}
	return s.open()
}

func (s *Server) closeStore() error {
	if s.store == nil {
		return nil
	}
	return s.store.Close()
}
