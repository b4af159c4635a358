// Package websocket carries a [transport.Conn] over WebSocket, for browsers that
// cannot use WebTransport.
//
// Binary messages carry the byte stream of [transport.NewConn], and their borders
// mean nothing. To close, a side sends a close frame and waits for the other's.
package websocket
