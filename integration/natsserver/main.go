// Natsserver is nats-server for tests. It takes the same arguments, and it exits when its
// standard input closes, so that it never outlives the test that started it.
package main

import (
	"flag"
	"io"
	"log"
	"os"

	"github.com/nats-io/nats-server/v2/server"
)

func main() {
	options, err := server.ConfigureOptions(flag.CommandLine, os.Args[1:], nil, nil, nil)
	if err != nil {
		log.Fatal(err)
	}
	s, err := server.NewServer(options)
	if err != nil {
		log.Fatal(err)
	}
	s.ConfigureLogger()
	go s.Start()
	_, _ = io.Copy(io.Discard, os.Stdin)
}
