package rooms_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/internal/testkit"
)

func (b *bank) hasSave(room string) bool {
	_, err := os.Stat(filepath.Join(b.Config.Data, "room-"+room))
	return err == nil
}

func TestANewRoomThatRefusesEveryoneDeliversAndThenLeavesNoSave(t *testing.T) {
	withBank(t, func(t *testing.T, b *bank) {
		_, err := b.tryEnter("trap", "ann")
		wantCode(t, err, client.CodeRefused, "trespassing")
		time.Sleep(emptyTimeout / 2)
		testkit.DeepEqual(t, []any{b.dropped(), b.runs("trap"), b.hasSave("trap")}, []any{1, false, false})
		_, err = b.tryEnter("main", "ann")
		wantCode(t, err, client.CodeRefused, "you are banned")

		time.Sleep(3 * time.Second)
		testkit.Equal(t, b.enter("main", "ann").gold(), 9)
	})
}
