// Package websocket carries a [transport.Conn] over WebSocket, for browsers that
// cannot use WebTransport.
//
// Binary messages carry the byte stream of [transport.NewConn], and message boundaries have no meaning. To
// close, a side sends a close frame and waits for the peer's close frame.
package websocket
