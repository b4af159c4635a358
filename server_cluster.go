package tickwire

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/tickwire/tickwire/internal/storage/cluster"
	"github.com/tickwire/tickwire/internal/storage/saves"
	"github.com/tickwire/tickwire/internal/wire"
)

const (
	// clusterSaveEvery leaves three seconds for writing, if a dead node is to lose at most five.
	clusterSaveEvery = 2 * time.Second
	// enterTimeout outlasts an election among NATS servers that start with the node.
	enterTimeout = 30 * time.Second
)

// ClusterConfig makes a server one node of several, which share their rooms, their saves and
// their identity through NATS JetStream. Without NATS the server stands alone.
type ClusterConfig struct {
	// NATS is the URL of a NATS server, or several with commas between them.
	NATS string
	// Advertise is the HOST:PORT at which clients reach this node. The port is by default
	// the one that it listens on, and so is the host, unless that is every address.
	Advertise string
	// Name keeps apart the clusters that share a NATS account. Default "tickwire".
	Name string
	// Lease is how long a silent node keeps its rooms. It has to outlast an election among the
	// NATS servers. The first node ever sets it for the cluster. Default 14 seconds.
	Lease time.Duration

	// CredentialsFile names a NATS .creds file, or one with an NKey's seed.
	CredentialsFile       string
	User, Password, Token string
	// CAFile names the authority of NATS's certificate. CertFile and KeyFile are the node's own for NATS.
	CAFile, CertFile, KeyFile string
}

func (c ServerConfig) validateCluster() error {
	switch cl := c.Cluster; {
	case cl.NATS == "" && cl != ClusterConfig{}:
		return errors.New("a cluster's settings need the URL of NATS")
	case cl.NATS == "":
	case c.Data != "":
		return errors.New("a node saves its rooms in NATS, and takes no folder for data")
	case c.Watch:
		return errors.New("a node cannot watch its game: all nodes run the same one")
	case cl.Lease != 0 && cl.Lease < time.Second:
		return fmt.Errorf("a lease lasts at least a second, not %v", cl.Lease)
	}
	return nil
}

func (s *Server) openNode(ctx context.Context) (err error) {
	c := s.config.Cluster
	s.node, err = cluster.Open(ctx, cluster.Config{
		URL: c.NATS, Name: cmp.Or(c.Name, "tickwire"), Lease: c.Lease,
		CredentialsFile: c.CredentialsFile, User: c.User, Password: c.Password, Token: c.Token,
		CAFile: c.CAFile, CertFile: c.CertFile, KeyFile: c.KeyFile,
		QuotaBytes: s.config.quotaBytes(), Logger: s.config.Logger,
	})
	return err
}

// enterCluster comes once the server has its port.
func (s *Server) enterCluster() (err error) {
	if s.node == nil {
		return nil
	}
	if s.advertised, err = advertised(s.config.Cluster.Advertise, s.players.Addr()); err != nil {
		return err
	}
	// Modules are no part of a game's hash, but players must get the same from every node.
	fingerprint := sha256.New()
	fmt.Fprintln(fingerprint, s.game.Hash())
	for _, m := range s.game.modules {
		fmt.Fprintln(fingerprint, m.Hash())
	}
	ctx, cancel := context.WithTimeout(context.Background(), enterTimeout)
	defer cancel()
	return s.node.Enter(ctx, s.advertised, fmt.Sprintf("%x", fingerprint.Sum(nil)))
}

// advertised fills in what the operator has left out.
func advertised(given string, listening net.Addr) (string, error) {
	ownHost, ownPort, _ := net.SplitHostPort(listening.String())
	host, port, err := net.SplitHostPort(given)
	if err != nil {
		host = strings.Trim(given, "[]")
	}
	if host = cmp.Or(host, ownHost); net.ParseIP(host).IsUnspecified() {
		return "", errors.New("a node that listens on every address has to advertise the one at which clients reach it")
	}
	if port == "" || port == "0" {
		port = ownPort
	}
	address := net.JoinHostPort(host, port)
	if !wire.ValidAddress(address) {
		return "", fmt.Errorf("the advertised address %q must be HOST or HOST:PORT", given)
	}
	return address, nil
}

// nodeAddresses names the nodes whose pages may be open. It is empty for a server that stands alone.
func (s *Server) nodeAddresses() []string {
	if s.node == nil {
		return nil
	}
	return s.node.Addresses()
}

func (s *Server) serveNodes(w http.ResponseWriter, _ *http.Request) {
	nodes := []saves.Node{}
	if s.node != nil {
		nodes = append(nodes, s.node.Nodes()...)
	}
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(nodes) // only the connection can fail
}
