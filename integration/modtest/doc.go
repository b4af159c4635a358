// Package modtest tests players' modules from end to end, and has no code of its own.
//
// Its tests connect real clients, whose modules run on frontend.Headless, to a real server over real QUIC. They run
// on the simulated network of package testnet, in virtual time.
package modtest
