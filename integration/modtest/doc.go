// Package modtest tests players' modules from end to end, and has no code of its own.
//
// Its tests join a real server and real clients with headless hosts by real QUIC,
// on the simulated network of package testnet and in virtual time.
package modtest
