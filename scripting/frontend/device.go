package frontend

import (
	"fmt"
	"strings"
	"time"

	"golang.org/x/time/rate"

	"github.com/tickwire/tickwire/internal/wire/modmsg"
	"github.com/tickwire/tickwire/scripting/internal/modules/modscript"
)

// A device holds what all modules share: the host, the game, and the current frame's time, screen and input.
type device struct {
	host Host
	game modmsg.Game

	now, delta time.Duration // the sum of all frames' lengths, and the length of the latest frame
	screen     Rect
	plane      string
	camera     camera // the main camera
	input      Input
	controls   controls
	lastMedia  MediaID

	origin     string          // the server's host name
	gameStores map[string]bool // the Storage keys that the game's modules have used
}

// readScreen takes the screen's size from the host, and places the main camera.
func (d *device) readScreen() {
	width, height := d.host.ScreenSize()
	d.screen = Rect{Width: pixel(max(width, 1)), Height: pixel(max(height, 1))}
	main := &d.camera
	main.Width, main.Height = max(int(d.screen.Width), 1), max(int(d.screen.Height), 1)
	x, y, z, size := d.host.View()
	if main.placedBy == nil {
		main.X, main.Y, main.Z = x, y, z
	}
	if main.sizedBy == nil {
		main.Size = clamp(size, minCameraSize, maxCoordinate)
	}
	main.track(d.game.World(), d.plane)
}

func (d *device) clock() modscript.Clock {
	tick, rate := d.game.Tick(), max(d.game.TickRate(), 1)
	return modscript.Clock{Tick: tick, Seconds: float64(tick) / float64(rate), Delta: d.delta.Seconds(), TickRate: rate}
}

// allow reports whether a rate limiter permits one more event at the frame's time.
func (d *device) allow(limiter *rate.Limiter) bool {
	return limiter.AllowN(time.Unix(0, int64(d.now)), 1)
}

// print writes to the host's console. It removes terminal control codes, and indents further
// lines, so that a script cannot forge a line of another module.
func (d *device) print(line string) {
	d.host.Print(strings.ReplaceAll(modscript.Printable(truncate(line)), "\n", "\n\t"))
}

func (d *device) report(name, format string, args ...any) {
	d.print("[" + name + "] " + fmt.Sprintf(format, args...))
}

func (d *device) send(m modmsg.Message) error { return d.game.SendMessage(modmsg.Encode(m)) }

func (d *device) newMedia() MediaID {
	d.lastMedia++
	return d.lastMedia
}
