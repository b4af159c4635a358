// Package stepclient is a client without goroutines or a network, which tests and
// benchmarks step by hand beside a room.
package stepclient
