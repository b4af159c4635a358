package transport_test

import (
	"fmt"
	"log"

	"github.com/tickwire/tickwire/netsync/transport"
)

func ExampleParseURL() {
	url, err := transport.ParseURL("tickwire://localhost")
	fmt.Println(url, err)
	// Output: tickwire://localhost:4433/main <nil>
}

func ExamplePipe() {
	client, server := transport.Pipe()
	if err := client.WriteFrame([]byte("hello")); err != nil {
		log.Fatal(err)
	}
	client.Close()

	frame, _ := server.ReadFrame(1024)
	fmt.Println(string(frame))
	_, err := server.ReadFrame(1024)
	fmt.Println(err)
	// Output:
	// hello
	// EOF
}
