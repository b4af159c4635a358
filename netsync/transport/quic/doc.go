// Package quic carries a [transport.Conn] over QUIC.
//
// A connection negotiates the ALPN protocol "tickwire" and has one
// bidirectional stream. The client opens it with a zero byte, and frames
// follow in both directions. To close, a side ends its half of the stream;
// the other side reads up to that end and then closes the connection.
//
// With [Config.CheckBrowser], the same port also takes "h3". Such a connection has one
// WebTransport session at /play, whose one stream is used in the same way.
//
// A server proves itself with a certificate from files, or with a key of its
// own whose hash is the join URL's pin; see [Config].
package quic
