package rooms_test

import (
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/storage/saves"
	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/internal/wire/tickets"
	"github.com/tickwire/tickwire/netsync/transport"
)

// A join's options tell this game what to do with its room.
const innGame = `
Players:OnJoin(function(player, options, moved)
  local wish = options.wish
  if wish == "refuse" then return false, "not now" end
  if moved then print("got " .. moved.data) end
  if wish == "close" then Room:Close("closing time") end
  if wish == "shut" then Room:SetOpen(false) end
end)
`

// An inn is a server of innGame, whose key the test has.
type inn struct {
	*bank
	sealer *tickets.Sealer
	swords int // how often the game has got a ticket's data, in this run of the server
}

func serveInn(t *testing.T, data string) *inn {
	n := &inn{}
	config := tickwire.ServerConfig{Data: data, Print: func(string) { n.swords++ }}
	n.bank = &bank{testgame.Serve(t, testgame.Lua(t, innGame), config), t}
	n.sealer = tickets.NewSealer(testkit.Must(saves.Unseal(testkit.Must(os.ReadFile(filepath.Join(data, "identity.key"))))))
	return n
}

func swordFor(room string) tickets.Ticket {
	return tickets.Ticket{ID: tickets.NewID(), Expires: time.Now().Add(tickets.Lifetime), From: "lobby", To: room, Data: "a sword", Invites: true}
}

// show asks for a ticket's room, and returns the server's first frame.
func (n *inn) show(ticket tickets.Ticket, wish string) []byte {
	conn := testkit.Must(n.Dial(n.t.Context(), transport.URL{Host: "memory"}))
	defer conn.Abort()
	options := map[string]any{"wish": wish}
	hello := wire.Hello{Features: wire.FeatureMoves, Room: ticket.To, Options: options, Ticket: n.sealer.Transfer(ticket, "").Ticket}
	testkit.NoError(n.t, conn.WriteFrame(hello.Append(nil)))
	frame := testkit.Must(conn.ReadFrame(1 << 20))
	synctest.Wait()
	return frame
}

func TestATicketCountsOnceAcrossARestart(t *testing.T) {
	for _, c := range []struct{ to, wish string }{{"attic", ""}, {"attic", "close"}, {"main", "close"}, {"*", "shut"}, {"*", "close"}} {
		synctest.Test(t, func(t *testing.T) {
			n, ticket := serveInn(t, t.TempDir()), swordFor(c.to)
			n.show(ticket, c.wish)
			time.Sleep(2 * time.Second)
			testkit.Equal(t, n.Log.Count("closing time") > 0, c.wish == "close")
			restarted := serveInn(t, n.crashImage())
			n.show(ticket, "")
			restarted.show(ticket, "")
			if n.swords != 1 || restarted.swords != 0 {
				t.Errorf("%v: the data came %d times, and %d times after the restart", c, n.swords, restarted.swords)
			}
		})
	}
}

func TestACrashTakesBackTheUseOfATicketWithItsEffects(t *testing.T) {
	for _, to := range []string{"main", "*"} {
		synctest.Test(t, func(t *testing.T) {
			n, ticket := serveInn(t, t.TempDir()), swordFor(to)
			time.Sleep(time.Second)
			image := n.crashImage()
			n.show(ticket, "")
			testkit.NoError(t, os.CopyFS(filepath.Join(image, "tickets"), os.DirFS(filepath.Join(n.Config.Data, "tickets"))))
			restarted := serveInn(t, image)
			restarted.show(ticket, "")
			testkit.DeepEqual(t, []int{n.swords, restarted.swords}, []int{1, 1})
		})
	}
}

func TestOnlyATicketThatWasRefusedInvitesBackToTheOldRoom(t *testing.T) {
	for wish, want := range map[string]wire.Type{"refuse": wire.TypeWelcome, "": wire.TypeClose} {
		synctest.Test(t, func(t *testing.T) {
			n, ticket := serveInn(t, t.TempDir()), swordFor("attic")
			n.show(swordFor("lobby"), "shut")
			n.show(ticket, wish)
			time.Sleep(time.Second)
			back, _ := ticket.Fallback()
			testkit.Equal(t, wire.TypeOf(serveInn(t, n.crashImage()).show(back, "")), want)
		})
	}
}

func TestAMoveWaitsWhileItsTicketCannotBeStored(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n, ticket := serveInn(t, t.TempDir()), swordFor("attic")
		obstacle := filepath.Join(n.Config.Data, "tickets")
		testkit.NoError(t, os.WriteFile(obstacle, nil, 0o600))
		testkit.Equal(t, testkit.Must(wire.ParseClose(n.show(ticket, ""))).Code, wire.CloseBusy)
		testkit.DeepEqual(t, []int{n.swords, n.Log.Count("cannot be stored")}, []int{0, 1})
		testkit.NoError(t, os.Remove(obstacle))
		n.show(ticket, "")
		testkit.Equal(t, n.swords, 1)
	})
}
