package client

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/tickwire/tickwire/client/local"
	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/internal/encoding/payload"
	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/netsync/replica"
	"github.com/tickwire/tickwire/netsync/transport"
)

// Client is one player, who is in one room at a time. It is not safe for concurrent use.
type Client struct {
	config    Config
	game      *local.Game
	connector *connector
	writer    *writer // nil while there is no connection
	pacer     *pacer
	welcome   wire.Welcome
	session   int // the current connection's session number
	journal   journal
	move      *Move // set from leaving a room until the replica holds the next
	stats     Stats
	err       error // once set, the reason why the client has ended

	joined   bool // Join has returned, so callbacks may run.
	handling bool // Next or Poll is running.

	outbox
	inputs
	ticks
	inbox
	mail
	frames *time.Ticker // for the modules; nil without them, and while joining

	background sync.WaitGroup
	stop       context.CancelFunc
}

// Join connects to the room that a join URL names, and returns once the replica holds the player's view. Pass quic.Dial
// as dial. The context bounds the joining only. If the server refuses the client, the error is a *ServerError.
func Join(ctx context.Context, dial transport.Dialer, url string, config Config) (*Client, error) {
	c, err := newClient(dial, url, config)
	if err != nil {
		return nil, err
	}
	if err := c.join(ctx); err != nil {
		return nil, err
	}
	return c, nil
}

// newClient returns a client that has not dialed yet.
func newClient(dial transport.Dialer, url string, config Config) (*Client, error) {
	address, err := transport.ParseURL(url)
	if err != nil {
		return nil, err
	}
	hello := wire.Hello{Features: wire.Features, Room: address.Room, Name: config.Name, Token: config.Token, Secret: config.GuestSecret}
	if err := wire.CheckSecret(hello.Secret); err != nil {
		return nil, err
	}
	if hello.Options, err = payload.Copy(config.Options); err != nil {
		return nil, fmt.Errorf("options: %w", err)
	}
	if size := len(hello.Append(nil)); size > wire.MaxHelloBytes-maxResumeBytes {
		return nil, fmt.Errorf("the name, token and options take %d bytes; the limit is %d", size, wire.MaxHelloBytes-maxResumeBytes)
	}
	config.ReconnectFor, config.Logger = cmp.Or(config.ReconnectFor, time.Minute), cmp.Or(config.Logger, slog.Default())
	c := &Client{config: config, connector: newConnector(dial, address, hello, config)}
	c.openGame(address.Host)
	return c, nil
}

func (c *Client) join(ctx context.Context) error {
	life, stop := context.WithCancel(context.Background())
	c.stop = stop
	c.background.Go(func() { c.connector.run(life) })
	if err := c.Next(ctx); err != nil {
		c.Close()
		return err
	}
	c.joined = true
	c.game.Start()
	if c.config.Host != nil {
		c.frames = time.NewTicker(frameInterval)
	}
	return nil
}

// Next waits until the replica has advanced by one tick, or by several if the server has skipped the client ahead.
// Any error other than the context's means that the client has ended. A callback must not call Next or Poll.
func (c *Client) Next(ctx context.Context) error {
	if c.handling {
		return errInCallback
	}
	c.handling = true
	defer func() { c.handling = false }()
	c.game.PassNotifications()
	for c.err == nil {
		select {
		case e := <-c.connector.events:
			if c.handle(e) {
				c.game.RunTicks()
				return nil
			}
		case <-c.tickDue():
			c.game.RunTicks()
		case <-c.frameDue():
			c.runFrame()
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return c.err
}

// Poll handles the frames that have arrived, without waiting. An error means that the client has ended.
func (c *Client) Poll() error {
	if c.handling {
		return errInCallback
	}
	c.handling = true
	defer func() { c.handling = false }()
	c.game.PassNotifications()
	for n := len(c.connector.events); n > 0 && c.err == nil; n-- {
		c.handle(<-c.connector.events)
	}
	c.game.RunTicks()
	return c.err
}

// Close sends the commands that are waiting and says goodbye, so that the player leaves at once.
// That takes at most two seconds. Close does not wait for outcomes: unfinished commands get
// ErrOutcomeUnknown or ErrNotSent. It may be called repeatedly.
func (c *Client) Close() {
	var unfinished outbox
	if conn := c.connector.skipToNewest(); conn != nil && c.err == nil {
		unfinished = c.adopt(conn)
	}
	if c.frames != nil {
		c.frames.Stop()
	}
	c.game.Close()
	if c.writer != nil {
		c.writer.sayGoodbye()
	}
	c.end(ErrClosed)
	unfinished.abandon(ErrNotSent)
	c.background.Wait()
}

// end stops the client for good, with an error that later calls return.
func (c *Client) end(err error) {
	c.stop()
	c.dropWriter()
	c.game.End()
	if c.err == nil {
		c.err = err
		c.takeOutbox().abandon(ErrNotSent)
	}
}

// Replica returns the client's copy of the world, with its change events.
func (c *Client) Replica() *replica.Replica { return c.game.Replica() }

// World is short for Replica().World().
func (c *Client) World() *ecs.World { return c.Replica().World() }

// Player returns the entity that stands for this player.
func (c *Client) Player() ecs.Entity { return c.welcome.Player }

// Room returns the room's name, which changes when the player moves.
func (c *Client) Room() string { return c.welcome.Room }

// Kind returns the room's kind.
func (c *Client) Kind() string { return cmp.Or(c.welcome.Kind, "main") }

// TickRate returns the room's ticks a second.
func (c *Client) TickRate() int { return c.welcome.TickRate }

// Stats returns the client's statistics since it joined.
func (c *Client) Stats() Stats {
	stats, ofGame := c.stats, c.game.Stats()
	stats.PredictedTicks, stats.Corrections = ofGame.PredictedTicks, ofGame.Corrections
	stats.DroppedNotifications += ofGame.DroppedNotifications
	return stats
}
