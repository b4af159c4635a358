package tickwire

import (
	"cmp"
	"context"
	"math"
	"path/filepath"
	"time"

	"github.com/tickwire/tickwire/internal/storage/cluster"
	"github.com/tickwire/tickwire/internal/storage/saves"
	"github.com/tickwire/tickwire/netsync/transport/quic"
)

// folderSaveEvery leaves as long again for writing, if a crash is to lose at most a second.
const folderSaveEvery = 500 * time.Millisecond

// storage is where a server saves its rooms. It is empty if they are not saved.
type storage struct {
	store      saves.Store
	saveEvery  time.Duration
	inMemory   bool          // the store ends with the server
	node       *cluster.Node // the store, if the server is one of a cluster
	advertised string        // that node's address
}

// openStore opens the place for saves, if there is one, and returns the identity that it keeps.
func (s *Server) openStore() (identity []byte, err error) {
	ctx, cancel := context.WithTimeout(context.Background(), enterTimeout)
	defer cancel()
	switch c := s.config; {
	case c.Cluster.NATS != "":
		if err := s.openNode(ctx); err != nil {
			return nil, err
		}
		s.store, s.saveEvery = s.node, clusterSaveEvery
	case c.Data != "":
		folder, err := saves.OpenFolder(c.Data, saves.FolderConfig{QuotaBytes: c.quotaBytes(), Logger: c.Logger})
		if err != nil {
			return nil, err
		}
		s.store, s.saveEvery = folder, folderSaveEvery
		path, _ := filepath.Abs(c.Data) // it fails only without a working folder
		c.Logger.Info("rooms are saved", "folder", cmp.Or(path, c.Data))
	case s.game.Settings.KeepsData():
		s.store, s.saveEvery, s.inMemory = saves.NewMemory(c.quotaBytes()), folderSaveEvery, true
		c.Logger.Info("rooms are kept in memory, until the server stops")
	default:
		return nil, nil
	}
	return s.store.Identity(ctx, quic.NewIdentity)
}

func (s *Server) closeStore() error {
	if s.store == nil {
		return nil
	}
	return s.store.Close()
}

func (c ServerConfig) quotaBytes() int64 { return min(int64(c.DataQuotaMiB), math.MaxInt64>>20) << 20 }
