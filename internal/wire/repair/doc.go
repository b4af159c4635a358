// Package repair keeps one lost packet from holding up the frames behind it. It wraps a transport.DatagramConn,
// and is itself a transport.Conn: frames arrive in order and exactly once. Server and client run the same code.
//
// Until a packet is lost, frames pass straight through to the stream, with no added byte, goroutine or allocation.
// After that, small frames go in datagrams, each with the one or two frames before it, and the receiver asks
// for what it still misses. The stream carries large frames and repairs, and everything if datagrams do not help.
//
//   - Conn (conn.go, pumps.go) holds the locks and the goroutines.
//   - A sender (sender.go) numbers the frames, and keeps them until they have arrived.
//   - A policy (policy.go) decides whether to use datagrams, and how often to repeat a frame.
//   - A receiver (receiver.go) puts frames in order, and says what is missing.
//
// The section "Datagrams" of docs/protocol.md has the rules.
package repair
