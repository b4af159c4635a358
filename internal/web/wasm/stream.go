//go:build js && wasm

package main

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net"
	"syscall/js"

	"github.com/tickwire/tickwire/netsync/transport"
)

// A stream implements transport.Stream on a connection that the page's JavaScript has opened.
type stream struct {
	host    string
	socket  js.Value // a Socket of core/dial.js
	events  *object  // the callbacks that the socket calls
	changed chan struct{}
	life    context.Context // ends when either side ends the connection
	expire  context.CancelFunc

	isOpen  bool
	arrived bytes.Buffer
	ending  error // what Read returns after the last byte
	isEnded bool  // by Close or Abort
}

// dialWith returns a dialer that calls a Dial function of core/dial.js.
func dialWith(dial js.Value) transport.Dialer {
	return func(ctx context.Context, url transport.URL) (transport.Conn, error) {
		s := &stream{host: url.Host, events: newObject(), changed: make(chan struct{}, 1)}
		s.life, s.expire = context.WithCancel(context.Background())
		datagrams := newDatagrams(s)
		s.on("opened", func([]js.Value) { s.isOpen = true })
		s.on("received", func(args []js.Value) { s.arrived.Write(bytesFromPage(args[0])) })
		s.on("ended", func(args []js.Value) {
			s.ending = endingOf(args[0].String())
			s.expire()
		})
		s.socket = dial.Invoke(url.Host, s.events.Value)
		if err := s.awaitOpen(ctx); err != nil {
			s.Abort()
			return nil, err
		}
		if datagrams.MaxDatagram() > 0 {
			return transport.NewDatagramConn(s, datagrams), nil
		}
		return transport.NewConn(s), nil
	}
}

func endingOf(fault string) error {
	if fault == "" {
		return io.EOF
	}
	return errors.New(fault)
}

func (s *stream) on(event string, handle func(args []js.Value)) {
	s.events.define(event, func(args []js.Value) any {
		handle(args)
		s.signal()
		return nil
	})
}

func (s *stream) signal() {
	select {
	case s.changed <- struct{}{}:
	default:
	}
}

func (s *stream) awaitOpen(ctx context.Context) error {
	for !s.isOpen {
		if s.ending != nil {
			return s.ending
		}
		select {
		case <-s.changed:
		case <-ctx.Done():
			return errors.Join(errors.New("the server at "+s.host+" does not answer"), ctx.Err())
		}
	}
	return nil
}

func (s *stream) Read(p []byte) (int, error) {
	for ; ; <-s.changed {
		switch {
		case s.isEnded:
			return 0, net.ErrClosed
		case s.arrived.Len() > 0:
			return s.arrived.Read(p)
		case s.ending != nil:
			return 0, s.ending
		}
	}
}

// Write never waits. The client's limits on waiting commands bound what the browser holds.
func (s *stream) Write(p []byte) (int, error) {
	if s.isEnded {
		return 0, net.ErrClosed
	}
	s.socket.Call("send", bytesToPage(p))
	return len(p), nil
}

// Close leaves it to the browser to deliver the last frames.
func (s *stream) Close() error {
	s.end("close")
	return nil
}

func (s *stream) Abort() { s.end("abort") }

func (s *stream) end(how string) {
	if !s.isEnded {
		s.isEnded = true
		s.socket.Call(how)
		s.events.release()
		s.expire()
		s.signal()
	}
}

func (s *stream) RemoteAddr() net.Addr { return address(s.host) }

type address string

func (a address) Network() string { return "browser" }
func (a address) String() string  { return string(a) }
