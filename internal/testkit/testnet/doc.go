// Package testnet runs real QUIC between one server and clients that each reach
// it over a [transport.Line] of their own.
//
// It opens no socket. Use it inside synctest.Test, where its delays take no real time. The seed fixes each line's
// random numbers, but not the order in which goroutines send. So tests should assert bounds rather than exact
// values.
package testnet
