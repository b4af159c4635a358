package main

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/netsync/transport"
	"github.com/tickwire/tickwire/netsync/transport/quic"
)

// lingering is how long raw waits for the server to hang up after the garbage has been sent.
const lingering = 500 * time.Millisecond

var hello = wire.Hello{Room: transport.DefaultRoom, Name: "garbage", Options: map[string]any{"list": []any{1.0, "two"}}}

func (s *seat) garbageBeforeHello(context.Context) error {
	return s.raw(func(conn transport.Conn) error {
		_ = conn.WriteFrame(s.spoil(hello.Append(nil))) // the server may hang up first
		return nil
	})
}

func (s *seat) garbageAfterHello(context.Context) error {
	return s.raw(func(conn transport.Conn) error {
		sendErr := conn.WriteFrame(hello.Append(nil))
		frame, readErr := conn.ReadFrame(wire.MaxServerFrameBytes)
		if _, err := wire.ParseWelcome(frame); err != nil {
			return fmt.Errorf("a good hello got no welcome: %w", errors.Join(sendErr, readErr, err))
		}
		for sequence := range uint64(4) {
			command := wire.Command{Sequence: sequence + 1, Name: "whisper", Params: map[string]any{"text": "psst", "numbers": []any{1.0, 2.0}}}
			_ = conn.WriteFrame(s.spoil(command.Append(nil))) // the server may hang up first
		}
		return nil
	})
}

// raw opens a bare connection to the server and passes it to talk. It then waits briefly for the server to hang up.
// It is no error if the server does not, because a spoiled frame may still be valid.
func (s *seat) raw(talk func(transport.Conn) error) error {
	url, err := transport.ParseURL(s.url)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	conn, err := quic.Dial(ctx, url)
	if err != nil {
		return err
	}
	defer conn.Abort()
	defer context.AfterFunc(ctx, conn.Abort)()
	if err := talk(conn); err != nil {
		return err
	}
	defer time.AfterFunc(lingering, conn.Abort).Stop()
	for err == nil {
		_, err = conn.ReadFrame(wire.MaxServerFrameBytes)
	}
	return nil
}

// spoil cuts a good frame short, changes a byte of it, or puts noise in its place.
func (s *seat) spoil(frame []byte) []byte {
	switch s.dice.IntN(8) {
	case 0, 1:
		return frame[:s.dice.IntN(len(frame))]
	case 2, 3, 4:
		frame[s.dice.IntN(len(frame))] = byte(s.dice.Uint32())
		return frame
	case 5:
		return s.noise(100 << 10) // over the limit of any frame from a client
	}
	return s.noise(s.dice.IntN(200))
}

func (s *seat) noise(size int) []byte {
	noise := make([]byte, size)
	for i := range noise {
		noise[i] = byte(s.dice.Uint32())
	}
	return noise
}
