// Package testnats gives tests a real NATS server in their own process, and a wire to it
// that they can cut. Everything listens on loopback.
package testnats
