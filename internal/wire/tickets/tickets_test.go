package tickets_test

import (
	"strings"
	"testing"
	"time"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/internal/wire/tickets"
)

var (
	now    = time.Unix(1e9, 0)
	sample = tickets.Ticket{
		ID: tickets.ID{1}, Expires: now.Add(time.Minute), From: "lobby", To: "cave", Data: []any{"secret"}, Account: "account", Identity: "ann",
	}
)

func TestOnlyAnUnchangedTicketOpensAndOnlyWithItsKeyAndInTime(t *testing.T) {
	sealed := tickets.NewSealer([]byte("key")).Transfer(sample, "").Ticket
	otherNode := tickets.NewSealer([]byte("key"))
	testkit.DeepEqual(t, otherNode.Open(sealed, now), &sample)
	testkit.Equal(t, strings.Contains(sealed, "secret") || strings.Contains(sealed, "account"), false)
	testkit.Equal(t, otherNode.Open(sealed, sample.Expires), nil)
	testkit.Equal(t, tickets.NewSealer([]byte("other")).Open(sealed, now), nil)
	testkit.Equal(t, tickets.NewSealer(nil).Open(tickets.NewSealer(nil).Transfer(sample, "").Ticket, now), nil)
	for i := range len(sealed) {
		changed := []byte(sealed)
		changed[i]++
		testkit.Equal(t, otherNode.Open(string(changed), now), nil)
		testkit.Equal(t, otherNode.Open(sealed[:i], now), nil)
	}
}

func TestTheLargestTicketFitsAHello(t *testing.T) {
	large := sample
	large.Identity, large.Data = strings.Repeat("i", ecs.MaxStringBytes), strings.Repeat("d", 8<<10)
	testkit.Equal(t, len(tickets.NewSealer(nil).Transfer(large, "").Ticket) <= wire.MaxTicketBytes, true)
}
