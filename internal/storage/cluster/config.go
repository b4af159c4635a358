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

// DefaultLease outlasts an election among NATS servers, which takes up to 9 s.
const DefaultLease = 14 * time.Second

// Config says how to reach NATS, and which cluster to be part of.
type Config struct {
	URL  string // one or more, with commas between them
	Name string // starts the names of the buckets

	CredentialsFile           string // a user's JWT and seed, or an NKey seed alone
	User, Password, Token     string
	CAFile, CertFile, KeyFile string

	// Lease is how long a silent node keeps its rooms. The first node ever sets it for the
	// cluster. Default DefaultLease.
	Lease      time.Duration
	QuotaBytes int64 // of saves, past which rooms without one are refused
	Logger     *slog.Logger
}

var validName = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)

func (c Config) connect() (*nats.Conn, error) {
	if !validName.MatchString(c.Name) {
		return nil, fmt.Errorf("the cluster's name %q must be 1 to 64 letters, digits, _ and -", c.Name)
	}
	options, err := c.proofs()
	if err != nil {
		return nil, err
	}
	conn, err := nats.Connect(c.URL, append(options,
		nats.Name("tickwire"), nats.MaxReconnects(-1), nats.ReconnectWait(250*time.Millisecond), nats.IgnoreAuthErrorAbort(),
		nats.ReconnectBufSize(-1), // a write is to fail now, not to happen later
		// A server that falls silent must be left well within a lease.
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
	if _, is := errors.AsType[*url.Error](err); is { // its text and its cause's both quote what may be a password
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

// noteReconnect reports a server that is too old, and stays with it: leaving would stop the node's rooms.
func (c Config) noteReconnect(conn *nats.Conn) {
	c.Logger.Info("NATS is connected again", "address", conn.ConnectedAddr())
	if version := conn.ConnectedServerVersion(); version != "" { // the connection may be lost again already
		if err := checkVersion(version); err != nil {
			c.Logger.Error("the cluster's saves are at risk", "address", conn.ConnectedAddr(), "cause", err.Error())
		}
	}
}

// proofs returns the options by which the node and NATS know each other.
func (c Config) proofs() (options []nats.Option, err error) {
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
