package server

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net"
	"strings"
	"time"

	"github.com/tickwire/tickwire/internal/wire"
)

// clusterTimeout bounds opening the store and joining the cluster. It is long enough for NATS servers that start
// together with the node to elect a leader.
const clusterTimeout = 30 * time.Second

// joinCluster announces the server to the other nodes, if it has any. The port must be open.
func (s *Server) joinCluster() (err error) {
	if s.node == nil {
		return nil
	}
	l := s.Listeners
	if l.advertised, err = advertisedAddress(s.config.Cluster.Advertise, l.players.Addr()); err != nil {
		return err
	}
	// Modules are not part of a game's hash, but players must get the same modules from every node.
	fingerprint := sha256.New()
	fmt.Fprintln(fingerprint, s.game.Hash())
	for _, m := range s.game.Modules() {
		fmt.Fprintln(fingerprint, m.Hash())
	}
	ctx, cancel := context.WithTimeout(context.Background(), clusterTimeout)
	defer cancel()
	return s.node.Join(ctx, l.advertised, fmt.Sprintf("%x", fingerprint.Sum(nil)))
}

// advertisedAddress returns the address at which clients reach this node. If the operator has left the host or the
// port out of given, that part comes from the listening address.
func advertisedAddress(given string, listening net.Addr) (string, error) {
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

// nodeAddresses lists the nodes whose pages may join this server. It is empty outside a cluster.
func (s *Server) nodeAddresses() []string {
	if s.node == nil {
		return nil
	}
	return s.node.Addresses()
}
