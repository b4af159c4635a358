//go:build js && wasm

package main

import (
	"log/slog"
	"syscall/js"
	"time"

	"github.com/tickwire/tickwire/client/local"
	"github.com/tickwire/tickwire/internal/encoding/payload"
	"github.com/tickwire/tickwire/internal/web/bridge"
	"github.com/tickwire/tickwire/internal/wire"
)

// A game offers a local.Game to the page, as a Game object of js/src/wasm.js.
type game struct {
	*object
	local      *local.Game
	session    *session
	overlay    bridge.Overlay
	modulePage *bridge.Page // nil if the page runs no modules
}

// newGame returns a Game for a Page object of js/src/wasm.js.
func newGame(page js.Value) js.Value {
	g := &game{object: newObject(), session: newSession(page)}
	config := local.Config{Origin: page.Get("origin").String(), Logger: slog.Default(), OnNotification: g.notify}
	if machine := page.Get("machine"); machine.Truthy() {
		g.modulePage = newModulePage(machine)
		config.Host = g.modulePage
		g.define("modules", g.modules)
	}
	g.local = local.New(g.session, config)

	g.define("frame", g.takeFrame)
	g.define("nextTick", func([]js.Value) any { return float64(g.local.Timeline.NextTick()) })
	g.define("corrections", func([]js.Value) any { return g.local.Stats().Corrections })
	g.define("show", func(args []js.Value) any {
		g.local.RunTicks()
		g.local.ShowTick(args[0].Float())
		return bytesToPage(g.overlay.Take(g.local.View()))
	})
	g.on("welcome", g.takeWelcome)
	g.on("rules", func(args []js.Value) { logError(g.local.SetRules(bytesFromPage(args[0]))) })
	g.on("message", g.takeMessage)
	g.on("sent", func(args []js.Value) { g.local.Timeline.Sent(bytesFromPage(args[0]), uint64(args[1].Float())) })
	g.on("settle", g.session.settle)
	g.on("runTicks", func([]js.Value) { g.local.RunTicks() })
	g.on("disconnect", func([]js.Value) { g.local.Disconnect() })
	g.on("leave", func([]js.Value) {
		g.local.ReleaseNotifications()
		g.local.LeaveRoom()
	})
	g.on("close", func([]js.Value) {
		g.local.Close()
		g.release()
	})
	return g.Value
}

func (g *game) takeWelcome(args []js.Value) {
	welcome, err := wire.ParseWelcome(bytesFromPage(args[0]))
	if logError(err); err == nil {
		g.local.Connect(welcome, !welcome.Resumed, milliseconds(args[1]))
	}
}

// takeFrame takes a keyframe or a batch, and returns the places of the notifications that the page must skip.
func (g *game) takeFrame(args []js.Value) any {
	report, err := g.local.Apply(bytesFromPage(args[0]))
	if logError(err); err != nil {
		g.session.link.Call("resync")
	}
	if report.Tick == 0 { // Not even the header could be read.
		return nil
	}
	wasPredicted := g.local.IsPredicted()
	heard := g.local.Confirm(report, time.Now().Add(-milliseconds(args[1])))
	if g.local.IsPredicted() && !wasPredicted {
		g.session.page.Call("predicting")
	}
	if report.Current && !g.local.IsStarted() {
		g.local.Start()
		g.session.page.Call("started")
	}
	g.local.PassNotifications()
	if len(heard) == 0 {
		return nil
	}
	var places []any
	for place := range heard {
		places = append(places, place)
	}
	return places
}

func (g *game) takeMessage(args []js.Value) {
	message, err := wire.ParseMessage(bytesFromPage(args[0]))
	if logError(err); err == nil {
		g.local.Receive(message.Topic, message.Data)
	}
}

// notify passes a predicted notification to the page, which reads the server's notifications itself.
func (g *game) notify(n payload.Notification, isPredicted bool) {
	if isPredicted {
		var tape bridge.Tape
		tape.Text(n.Name)
		tape.Entity(n.Entity)
		tape.Value(n.Data)
		g.session.page.Call("notify", bytesToPage(tape.Take()))
	}
}

func milliseconds(value js.Value) time.Duration {
	return time.Duration(value.Float() * float64(time.Millisecond))
}

func logError(err error) {
	if err != nil {
		slog.Error("a frame from the server cannot be used", "cause", err.Error())
	}
}
