// Package testnats gives tests a real NATS server, and a wire to it that they can cut.
// Everything listens on loopback. The server is a process that is built in the integration
// module, so that Tickwire's own module does not require the server's code.
package testnats
