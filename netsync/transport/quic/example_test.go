package quic_test

import (
	"context"
	"fmt"
	"log"

	"github.com/tickwire/tickwire/netsync/transport"
	"github.com/tickwire/tickwire/netsync/transport/quic"
)

func Example() {
	ctx := context.Background()
	listener, err := quic.Listen("127.0.0.1:0", quic.Config{})
	if err != nil {
		log.Fatal(err)
	}
	defer listener.Close()

	client, err := quic.Dial(ctx, transport.URL{Host: listener.Addr().String(), Pin: listener.Pin()})
	if err != nil {
		log.Fatal(err)
	}
	defer client.Abort()
	if err := client.WriteFrame([]byte("hello")); err != nil {
		log.Fatal(err)
	}

	server, err := listener.Accept(ctx)
	if err != nil {
		log.Fatal(err)
	}
	defer server.Abort()
	frame, err := server.ReadFrame(1024)
	fmt.Println(string(frame), err)
	// Output: hello <nil>
}
