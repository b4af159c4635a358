package tickets_test

import (
	"context"
	"testing"

	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/wire/tickets"
)

func TestATicketIsFreeAgainOnlyIfNoRequestCanHaveUsedIt(t *testing.T) {
	ctx, register := t.Context(), tickets.Register{Ledger: &tickets.MemoryLedger{}}
	take := func(room string, want bool) func(context.Context) error {
		t.Helper()
		isTaken, giveBack, err := register.Take(ctx, sample.ID, room)
		testkit.NoError(t, err)
		testkit.Equal(t, isTaken, want)
		return giveBack
	}
	refused := take("a", true)
	take("b", false)
	testkit.NoError(t, refused(ctx))

	first, second := take("b", true), take("b", true)
	for _, giveBack := range []func(context.Context) error{refused, first, second} {
		testkit.NoError(t, giveBack(ctx))
		take("a", false)
	}
	testkit.NoError(t, register.Spend(ctx, sample.ID, "a"))
	testkit.Equal(t, testkit.Must(register.RoomOf(ctx, sample.ID)), "b")
	testkit.NoError(t, register.Spend(ctx, sample.ID, "b"))
	testkit.Equal(t, testkit.Must(register.RoomOf(ctx, sample.ID)), "")
	take("b", false)
}
