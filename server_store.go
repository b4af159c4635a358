package tickwire

import (
	"context"
	"math"

	"github.com/tickwire/tickwire/internal/saves"
	"github.com/tickwire/tickwire/netsync/transport/quic"
)

// openStore opens the place for saves, if there is one, and returns the identity that it keeps.
func (s *Server) openStore() (identity []byte, err error) {
	c := s.config
	if c.Data == "" {
		return nil, nil
	}
	folder, err := saves.OpenFolder(c.Data, saves.FolderConfig{QuotaBytes: min(int64(c.DataQuotaMiB), math.MaxInt64>>20) << 20, Logger: c.Logger})
	if err != nil {
		return nil, err
	}
	s.store = folder
	return s.store.Identity(context.Background(), quic.NewIdentity)
}

func (s *Server) closeStore() error {
	if s.store == nil {
		return nil
	}
	return s.store.Close()
}
