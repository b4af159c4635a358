// Package testnats gives tests a real NATS server, and a TCP proxy to that server, a [Wire], which they can cut.
// Everything listens on loopback. The server is a process that is built in the integration module, so that
// Tickwire's own module does not require the server's code.
package testnats
