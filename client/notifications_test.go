package client_test

import (
	"fmt"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/internal/testkit/testgame"
)

func TestEveryNotificationIsHeardOrCountedAcrossCuts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const game = `local n = 0
			World:System("count", { run = function() n = n + 1  Players:Notify("count", n) end })`
		var numbers []float64
		p := serve(t, testgame.Lua(t, game)).join(client.Config{OnNotification: func(n client.Notification) {
			numbers = append(numbers, n.Data.(float64))
		}})
		for round := range uint64(4) {
			p.tamper(lose, lose)
			time.Sleep(300 * time.Millisecond)
			p.cut()
			p.tamper(nil, nil)
			p.until(func() bool { return p.Stats().Reconnects > int(round) })
			p.ticks(3)
		}
		missed := uint64(numbers[len(numbers)-1]-numbers[0]+1) - uint64(len(numbers))
		if got := p.Stats().DroppedNotifications; got != missed || missed < 30 {
			t.Errorf("%d notifications are counted as dropped, and %d are missing", got, missed)
		}
	})
}

func TestAKickedPlayerHearsItsLastNotifications(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const game = `Commands:Define("lose", { from = "player", run = function(_, player)
				local secret = World:Spawn({ NetComponent = { to = "owner" } })
				secret:Notify("secret")
				Players:NotifyOne(player, "score", { points = 7, secret = secret })
				Players:Kick(player, "game over")
			end })
			Players:OnLeave(function(player) player:Notify("bye") end)`
		var heard []string
		p := serve(t, testgame.Lua(t, game)).join(client.Config{OnNotification: func(n client.Notification) {
			heard = append(heard, fmt.Sprint(n.Name, " ", n.Data))
		}})
		p.send("lose", nil)
		wantFarewell(t, p.end(), client.CodeLeft, "game over")
		if want := []string{"score map[points:7 secret:<nil>]", "bye <nil>"}; !slices.Equal(heard, want) {
			t.Errorf("it heard %q, want %q", heard, want)
		}
	})
}
