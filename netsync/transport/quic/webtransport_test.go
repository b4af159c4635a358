package quic

import (
	"bytes"
	"context"
	"crypto/sha256"
	"crypto/tls"
	"errors"
	"io"
	"net/http"
	"os"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	quicgo "github.com/quic-go/quic-go"
	"github.com/quic-go/webtransport-go"

	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/netsync/transport"
)

// simulateBrowsers is simulate with a listener that takes pages without an Origin.
func simulateBrowsers(t *testing.T, test func(*testing.T, *network)) {
	synctest.Test(t, func(t *testing.T) {
		n := new(network)
		n.listener = testkit.Must(ListenOn(n.socket(), Config{CheckBrowser: func(r *http.Request) error {
			if r.Header.Get("Origin") != "" {
				return errors.New("foreign")
			}
			return nil
		}}))
		defer n.listener.Close()
		test(t, n)
	})
}

// browser connects with HTTP/3 and sends no request.
func (n *network) browser(t *testing.T) (*quicgo.Conn, error) {
	endpoint := newEndpoint(n.socket())
	t.Cleanup(func() { closeEndpoint(endpoint) })
	return endpoint.Dial(t.Context(), n.listener.Addr(), &tls.Config{InsecureSkipVerify: true, NextProtos: []string{"h3"}},
		&quicgo.Config{EnableDatagrams: true, EnableStreamResetPartialDelivery: true, RequireStreamCreditRelease: true})
}

func request(t *testing.T, conn *quicgo.Conn, path string, header http.Header) (status int, _ *webtransport.Session) {
	client := testkit.Must(new(webtransport.Transport).NewClientConn(conn))
	response, session, err := client.Dial(t.Context(), "https://server"+path, header) //nolint:bodyclose // its body is the session
	if response == nil {
		t.Fatal(err)
	}
	return response.StatusCode, session
}

func TestBrowsersAreTakenOnlyOnRequest(t *testing.T) {
	simulate(t, func(t *testing.T, n *network) {
		if _, err := n.browser(t); err == nil {
			t.Error("a listener without CheckBrowser speaks HTTP/3")
		}
	})
}

func TestABrowserThatDoesNotComeToPlayIsDropped(t *testing.T) {
	simulateBrowsers(t, func(t *testing.T, n *network) {
		silent, lost, foreign, streamless := testkit.Must(n.browser(t)), testkit.Must(n.browser(t)), testkit.Must(n.browser(t)), testkit.Must(n.browser(t))
		notFound, _ := request(t, lost, "/metrics", nil)
		forbidden, _ := request(t, foreign, playPath, http.Header{"Origin": {"https://other.example"}})
		ok, _ := request(t, streamless, playPath, nil)
		if notFound != 404 || forbidden != 403 || ok != 200 || n.listener.waiting.Load() != 4 {
			t.Errorf("got %d, %d and %d, with %d waiting", notFound, forbidden, ok, n.listener.waiting.Load())
		}
		n.connect(t)
		time.Sleep(openTimeout)
		for _, conn := range []*quicgo.Conn{silent, lost, foreign, streamless} {
			testkit.ErrorIs(t, context.Cause(conn.Context()), &quicgo.ApplicationError{Remote: true, ErrorCode: codeRefused})
		}
	})
}

func TestBrowsersShareTheWaitingLimit(t *testing.T) {
	simulateBrowsers(t, func(t *testing.T, n *network) {
		n.listener.waiting.Add(maxWaiting - 1)
		testkit.Must(n.browser(t))
		testkit.ErrorIs(t, readError(testkit.Must(n.dial(t))), transport.ErrAborted, "busy")
		late := testkit.Must(n.browser(t))
		time.Sleep(time.Second)
		testkit.ErrorIs(t, context.Cause(late.Context()), &quicgo.ApplicationError{Remote: true, ErrorCode: codeRefused})
	})
}

func TestABrowserGetsOneStreamAndIsMissedWhenItDies(t *testing.T) {
	simulateBrowsers(t, func(t *testing.T, n *network) {
		_, session := request(t, testkit.Must(n.browser(t)), playPath, nil)
		testkit.Must(testkit.Must(session.OpenStream()).Write([]byte{opener}))
		server := testkit.Must(n.listener.Accept(t.Context()))
		if _, err := session.OpenStream(); err == nil {
			t.Error("a second stream was allowed")
		}
		n.cut.Store(true)
		testkit.ErrorIs(t, readError(server), os.ErrDeadlineExceeded, "stopped answering")
	})
}

func TestANativeClientThatUsesTheBrowsersStreamsIsDropped(t *testing.T) {
	for _, open := range []func(*quicgo.Conn) io.Writer{
		func(conn *quicgo.Conn) io.Writer { return testkit.Must(conn.OpenStream()) },
		func(conn *quicgo.Conn) io.Writer { return testkit.Must(conn.OpenUniStream()) },
	} {
		simulateBrowsers(t, func(t *testing.T, n *network) {
			conn := n.handshake(t)
			testkit.Must(testkit.Must(conn.OpenStream()).Write([]byte{opener}))
			testkit.Must(n.listener.Accept(t.Context()))
			testkit.Must(open(conn).Write([]byte{opener}))
			time.Sleep(time.Second)
			testkit.ErrorIs(t, context.Cause(conn.Context()), &quicgo.ApplicationError{Remote: true, ErrorCode: codeAborted})
		})
	}
}

func TestHashesOutlastARenewal(t *testing.T) {
	simulateBrowsers(t, func(t *testing.T, n *network) {
		leaves := map[[sha256.Size]byte]bool{}
		for _, wait := range []time.Duration{0, 5 * day, day, 5 * day, 5 * day, 4 * day} {
			hashes := testkit.Must(n.listener.CertificateHashes())
			time.Sleep(wait)
			conn := testkit.Must(n.browser(t))
			hangUp(conn, codeDone)
			leaf := conn.ConnectionState().TLS.PeerCertificates[0]
			hash := sha256.Sum256(leaf.Raw)
			leaves[hash] = true
			if !slices.ContainsFunc(hashes, func(known []byte) bool { return bytes.Equal(known, hash[:]) }) {
				t.Errorf("the hashes did not hold for %v", wait)
			}
			if time.Since(leaf.NotBefore) < leafBackdating || time.Until(leaf.NotAfter) < day {
				t.Errorf("at %v the leaf lasts from %v to %v", time.Now(), leaf.NotBefore, leaf.NotAfter)
			}
		}
		if len(leaves) != 4 {
			t.Errorf("20 days took %d leaves", len(leaves))
		}
	})
}
