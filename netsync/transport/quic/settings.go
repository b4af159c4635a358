package quic

import (
	"net"
	"os"
	"sync"
	"time"

	quicgo "github.com/quic-go/quic-go"
)

const (
	alpn = "tickwire"
	// opener is the client's first byte: QUIC tells the server of a stream only
	// once the stream carries something.
	opener = 0

	handshakeTimeout = 5 * time.Second
	// The idle clock starts at the first unanswered keep-alive, so a dead peer
	// is noticed after the sum of these two.
	keepAlivePeriod = 2 * time.Second
	idleTimeout     = 8 * time.Second
)

// The reasons for closing a connection, as the peer is told them.
const (
	codeDone quicgo.ApplicationErrorCode = iota
	codeAborted
	codeRefused
)

// serverSettings returns a server's QUIC settings. The flow-control windows are small, because
// clients send little and there are many of them.
func serverSettings(browsers bool) *quicgo.Config {
	config := settings(64<<10, 512<<10)
	config.MaxIncomingStreams = 1
	config.RequireStreamCreditRelease = true // The credit is never released, so no second stream follows the first.
	if browsers {
		// A client is told these limits before it is known to be a browser; see forbidMoreStreams.
		config.MaxIncomingStreams = 2    // the session's request, and its stream
		config.MaxIncomingUniStreams = 3 // HTTP/3's control stream, and QPACK's two
		config.EnableStreamResetPartialDelivery = true
	}
	return config
}

// clientSettings lets the window grow far enough for a keyframe over a long path.
func clientSettings() *quicgo.Config { return settings(256<<10, 4<<20) }

func settings(firstWindow, maxWindow uint64) *quicgo.Config {
	return &quicgo.Config{
		HandshakeIdleTimeout:           handshakeTimeout,
		KeepAlivePeriod:                keepAlivePeriod,
		MaxIdleTimeout:                 idleTimeout,
		InitialStreamReceiveWindow:     firstWindow,
		InitialConnectionReceiveWindow: firstWindow,
		MaxStreamReceiveWindow:         maxWindow,
		MaxConnectionReceiveWindow:     maxWindow,
		MaxIncomingStreams:             -1,
		MaxIncomingUniStreams:          -1,
		EnableDatagrams:                true,
	}
}

// silenceBufferWarning stops quic-go from logging that it could not get 7 MB
// socket buffers, which is so on most machines. The environment is its only
// switch; an operator who sets the variable to false gets the warning back.
var silenceBufferWarning = sync.OnceFunc(func() {
	const name = "QUIC_GO_DISABLE_RECEIVE_BUFFER_WARNING"
	if _, set := os.LookupEnv(name); !set {
		_ = os.Setenv(name, "true") // At worst, the warning appears.
	}
})

func newEndpoint(socket net.PacketConn) *quicgo.Transport {
	silenceBufferWarning()
	return &quicgo.Transport{Conn: socket}
}

// closeEndpoint also closes the socket, which quic-go leaves to its owner.
func closeEndpoint(endpoint *quicgo.Transport) {
	endpoint.Close()
	endpoint.Conn.Close()
}
