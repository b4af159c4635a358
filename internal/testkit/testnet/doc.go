// Package testnet is a simulated network for real QUIC: one server, and clients
// that each reach it over a line with its own delay, loss, speed and outages.
//
// It opens no socket. Use it inside synctest.Test, where its delays take no real time. The seed fixes each line's
// random numbers, but not the order in which goroutines send. So tests should assert bounds rather than exact
// values.
package testnet
