package cluster

import (
	"bytes"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"os"
	"regexp"
	"time"

	"github.com/nats-io/nats.go"
)

// DefaultLease is the default of Config.Lease. It is longer than a leader election among NATS servers, which takes
// up to 9 s.
const DefaultLease = 14 * time.Second

// Config makes a server one node of several, which share their rooms, their saves and
// their identity through NATS JetStream. Without NATS the server stands alone.
// Users know this type as tickwire.ClusterConfig.
type Config struct {
	// NATS is the URL of a NATS server, or several URLs with commas between them.
	NATS string
	// Advertise is the HOST:PORT at which clients reach this node. Both parts default to those of
	// the address that the node listens on, but a node that listens on every address must give HOST.
	Advertise string
	// Name keeps apart the clusters that share a NATS account. The default is "tickwire".
	Name string
	// Lease is how long a silent node keeps its rooms. It has to outlast an election among the NATS servers. The
	// node that creates the cluster sets the lease for all later nodes. The default is 14 seconds.
	Lease time.Duration

	// CredentialsFile names a NATS .creds file, or a file with an NKey's seed.
	CredentialsFile       string
	User, Password, Token string
	// CAFile names the authority that signed the certificate of NATS. CertFile and KeyFile are
	// the client certificate that the node shows to NATS.
	CAFile, CertFile, KeyFile string
}

// Options is a Config, with what a node takes from the server's other settings.
type Options struct {
	Config
	QuotaBytes int64 // the total size of saves past which rooms without a save are refused
	Logger     *slog.Logger
}

var validName = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)

func (c Options) connect() (*nats.Conn, error) {
	if !validName.MatchString(c.Name) {
		return nil, fmt.Errorf("the cluster's name %q must be 1 to 64 letters, digits, _ and -", c.Name)
	}
	options, err := c.authOptions()
	if err != nil {
		return nil, err
	}
	conn, err := nats.Connect(c.NATS, append(options,
		nats.Name("tickwire"), nats.MaxReconnects(-1), nats.ReconnectWait(250*time.Millisecond), nats.IgnoreAuthErrorAbort(),
		nats.ReconnectBufSize(-1), // A write must fail at once, rather than happen later.
		// The node must switch away from a silent NATS server long before its lease runs out.
		nats.PingInterval(time.Second), nats.MaxPingsOutstanding(3),
		nats.DisconnectErrHandler(func(_ *nats.Conn, err error) {
			if err != nil {
				c.Logger.Warn("the connection to NATS is lost", "cause", err.Error())
			}
		}),
		nats.ReconnectHandler(c.noteReconnect),
		nats.ErrorHandler(func(_ *nats.Conn, _ *nats.Subscription, err error) {
			c.Logger.Warn("NATS reports a fault", "cause", err.Error())
		}),
	)...)
	if _, is := errors.AsType[*url.Error](err); is { // The error's text quotes the URL, which may hold a password.
		err = errors.New("its URL is not valid: write nats://HOST:PORT, and percent-encode a password in it")
	}
	if err != nil {
		return nil, fmt.Errorf("cannot connect to NATS: %w", err)
	}
	if err := checkVersion(conn.ConnectedServerVersion()); err != nil {
		conn.Close()
		return nil, err
	}
	return conn, nil
}

// noteReconnect logs a reconnection. It reports a server that is too old, but stays connected, since leaving
// would stop the node's rooms.
func (c Options) noteReconnect(conn *nats.Conn) {
	c.Logger.Info("NATS is connected again", "address", conn.ConnectedAddr())
	if version := conn.ConnectedServerVersion(); version != "" { // The connection may be lost again already.
		if err := checkVersion(version); err != nil {
			c.Logger.Error("the cluster's saves are at risk", "address", conn.ConnectedAddr(), "cause", err.Error())
		}
	}
}

// authOptions returns the options by which the node and NATS authenticate each other.
func (c Options) authOptions() (options []nats.Option, err error) {
	if c.CredentialsFile != "" {
		credentials, err := credentialsFrom(c.CredentialsFile)
		if err != nil {
			return nil, fmt.Errorf("the NATS credentials: %w", err)
		}
		options = append(options, credentials)
	}
	if c.User != "" {
		options = append(options, nats.UserInfo(c.User, c.Password))
	}
	if c.Token != "" {
		options = append(options, nats.Token(c.Token))
	}
	if c.CAFile != "" {
		options = append(options, nats.RootCAs(c.CAFile))
	}
	if (c.CertFile == "") != (c.KeyFile == "") {
		return nil, errors.New("a certificate for NATS and its key go together, and only one was given")
	}
	if c.CertFile != "" {
		options = append(options, nats.ClientCert(c.CertFile, c.KeyFile))
	}
	return options, nil
}

func credentialsFrom(file string) (nats.Option, error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	if bytes.Contains(text, []byte("NATS USER JWT")) {
		return nats.UserCredentials(file), nil
	}
	return nats.NkeyOptionFromSeed(file)
}
