//go:build js && wasm

package main

import (
	"context"
	"encoding/json"
	"runtime"
	"syscall/js"

	"github.com/tickwire/tickwire/client"
	"github.com/tickwire/tickwire/internal/web/bridge"
	"github.com/tickwire/tickwire/netsync/transport"
)

// A session wraps one client as a Session object of js/src/runtime.js.
type session struct {
	*object
	page       js.Value // a JoinRequest
	client     *client.Client
	news       bridge.News
	shownNews  bridge.ShownNews
	modulePage *bridge.Page // nil if the page runs no modules

	isMoving, isClosing, isClosed bool
}

// join connects to a room, and then calls the JoinRequest's joined or failed function.
func join(request js.Value) {
	s := &session{object: newObject(), page: request}
	if err := s.connect(); err != nil {
		code, reason := bridge.Explain(err)
		request.Call("failed", code, reason)
		return
	}
	s.describeRoom()
	s.define("poll", func([]js.Value) any { return s.poll() })
	s.define("send", func(args []js.Value) any {
		s.send(args[0].Float(), args[1].String(), args[2].String())
		return nil
	})
	s.define("close", func([]js.Value) any {
		s.close(client.ErrClosed)
		return nil
	})
	s.offerShown()
	s.offerModules()
	request.Call("joined", s.Value)
}

func (s *session) describeRoom() {
	s.Set("room", s.client.Room())
	s.Set("kind", s.client.Kind())
	s.Set("tickRate", s.client.TickRate())
}

func (s *session) noteStatus(status client.Status) {
	s.isMoving = s.isMoving || status == client.Moving
	s.news.Status(status)
}

func (s *session) moved(move client.Move) {
	s.isMoving = false
	s.describeRoom()
	s.news.Moved(move)
	s.shownNews.Moved()
}

func (s *session) connect() (err error) {
	text := func(name string) string { return s.page.Get(name).String() }
	config := client.Config{
		Name: text("name"), Token: text("token"), GuestSecret: text("secret"),
		OnNotification: s.news.Notification, OnStatus: s.noteStatus, OnRollback: s.news.Rollback, OnMove: s.moved,
	}
	if machine := s.page.Get("machine"); machine.Truthy() {
		s.modulePage = newModulePage(machine)
		config.Host = s.modulePage
	}
	if err := json.Unmarshal([]byte(text("options")), &config.Options); err != nil {
		return err
	}
	url := transport.URL{Host: text("host"), Room: text("room")}
	s.client, err = client.Join(context.Background(), dialWith(s.page.Get("dial")), url.String(), config)
	return err
}

// poll returns the news as a Uint8Array, or null if there is none.
func (s *session) poll() any {
	if !s.isClosing {
		err := s.readAll()
		if s.client.IsPredicted() {
			s.news.Predicted()
		}
		if !s.isMoving {
			s.news.World(s.client.Replica(), s.client.Player())
		}
		if err != nil {
			s.close(err)
		}
	}
	if s.isClosed {
		s.release()
	}
	if news := s.news.Take(); len(news) > 0 {
		return bytesToPage(news)
	}
	return nil
}

// readAll polls until the client has read all that has arrived. One call of Poll handles only the few frames that
// are queued.
func (s *session) readAll() error {
	for {
		before := s.client.Stats().Bytes
		if err := s.client.Poll(); err != nil || s.client.Stats().Bytes == before {
			return err
		}
		runtime.Gosched()
	}
}

func (s *session) send(number float64, name, paramsJSON string) {
	done := func(outcome error) { s.news.Outcome(number, outcome) }
	var params map[string]any
	err := json.Unmarshal([]byte(paramsJSON), &params)
	if s.isClosing {
		err = client.ErrNotSent
	} else if err == nil {
		err = s.client.Send(name, params, done)
	}
	if err != nil {
		done(err)
	}
}

// close closes the client in the background, since closing waits for the connection.
func (s *session) close(cause error) {
	if s.isClosing {
		return
	}
	s.isClosing = true
	go func() {
		s.client.Close()
		s.news.Closed(cause)
		s.isClosed = true
	}()
}
