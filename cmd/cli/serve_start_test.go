package cli

import (
	"context"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/netsync/transport"
)

func TestAStopEndsAStartThatHasStalled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		game := tickwire.New("stuck")
		game.Setup(func(*tickwire.Room) error {
			<-t.Context().Done()
			return t.Context().Err()
		})
		ctx, stop := context.WithTimeout(t.Context(), time.Minute)
		defer stop()
		config := tickwire.ServerConfig{Listener: transport.NewMemoryListener(), Logger: slog.New(slog.DiscardHandler)}
		if _, err := newServerUnlessStopped(ctx, game, config); err == nil || !strings.Contains(err.Error(), "stalled") {
			t.Errorf("got %v", err)
		}
	})
}
