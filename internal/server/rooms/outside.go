package rooms

// This file opens and closes what all rooms share outside the server: the database, with its boards, and the services.

import (
	"cmp"
	"context"
	"errors"

	"github.com/tickwire/tickwire/internal/server/boards"
	"github.com/tickwire/tickwire/internal/server/database"
	"github.com/tickwire/tickwire/internal/server/services"
	"github.com/tickwire/tickwire/internal/storage/accounts"
)

// ErrNeedsStore is why New fails without a store if the game turns out to have profiles. No room has started by then.
var ErrNeedsStore = errors.New("the rooms of a game with profiles have to be saved")

// openOutside opens the database only if the operator has named one, or if the data folder has one.
func (s *Set) openOutside(identity []byte) error {
	s.database = database.New(s.locateDatabase, ownership(s.game.Settings().Name, s.config, identity), s.config.Logger)
	c := s.config
	if err := checkPairing(c); err != nil {
		return err
	}
	if c.Database != "" || c.Data != "" && accounts.Exists(accounts.In(c.Data)) {
		if err := s.requireDatabase(); err != nil {
			return err
		}
	}
	if c.Data != "" {
		if err := accounts.Pair(c.Data, cmp.Or(c.Database, accounts.In(c.Data))); err != nil {
			return errors.Join(err, s.database.Close())
		}
	}
	s.metrics.WatchDatabase(s.database.IsDown)
	s.services = services.NewCaller(s.config.Services, s.metrics.CallFailed)
	s.boards = boards.NewRefresher(func(ctx context.Context, board string, limit int) (rows []accounts.Row, err error) {
		err = s.database.Use(ctx, func(db *accounts.DB) (err error) { rows, err = db.Top(ctx, board, limit); return err })
		return rows, err
	}, s.config.Logger)
	return nil
}

func (s *Set) requireDatabase() error {
	ctx, cancel := context.WithTimeout(context.Background(), storeTimeout)
	defer cancel()
	return s.database.Require(ctx)
}

// locateDatabase returns what accounts.Open takes.
func (s *Set) locateDatabase() (location string, err error) {
	switch c := s.config; {
	case c.Database != "":
		return c.Database, nil
	case c.Cluster.NATS != "":
		return "", errors.New("the nodes of a cluster need one database for profiles, leaderboards and bans: give each --db postgres://USER@HOST/NAME")
	case c.Data != "":
		return accounts.In(c.Data), nil
	case c.DefaultData != nil:
		folder, err := c.DefaultData()
		return accounts.In(folder), err
	}
	return "", nil
}

func (s *Set) closeOutside() error {
	s.boards.Close()
	s.services.Close()
	return s.database.Close()
}
