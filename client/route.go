package client

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/tickwire/tickwire/internal/wire"
	"github.com/tickwire/tickwire/netsync/transport"
)

// maxBusy is how often a busy node is asked before the client tries the next node. A node answers "busy" after
// three seconds while it waits for a dead node's lease to end. The client should not leave that node too soon,
// since the next node in the list may be the dead node.
const maxBusy = 6

// A route knows where to dial. With a single server that is always the join URL.
type route struct {
	url   transport.URL // the URL to dial next
	given string        // the join URL's host, which may be a name for many nodes
	hosts []string      // the nodes to try in turn
	busy  int           // counts the failures in a row that have kept the client at one node
}

func newRoute(url transport.URL) route {
	return route{url: url, given: url.Host, hosts: []string{url.Host}}
}

// learn takes a cluster's list of nodes. It shuffles the list, so that a dead node's clients do not
// all ask the same node.
func (r *route) learn(frame []byte) error {
	nodes, err := wire.ParseNodes(frame)
	if err != nil {
		return err
	}
	hosts := append(nodes.Addresses, r.given)
	for _, host := range hosts {
		if err := checkHost(host); err != nil {
			return err
		}
	}
	slices.Sort(hosts)
	r.hosts, r.busy = slices.Compact(hosts), 0
	rand.Shuffle(len(r.hosts), func(i, j int) { r.hosts[i], r.hosts[j] = r.hosts[j], r.hosts[i] })
	return nil
}

func (r *route) moveTo(host string) error {
	err := checkHost(host)
	if err == nil {
		r.url.Host = host
	}
	return err
}

// failed moves on to the next node, which knows where the room is if the current node has died. If the cause shows
// that the current node is alive, failed keeps that node, except after maxBusy "busy" answers.
func (r *route) failed(cause error) {
	if r.busy++; hasCode(cause, CodeStuck) || hasCode(cause, CodeBusy) && r.busy < maxBusy {
		return
	}
	r.busy = 0
	r.url.Host = r.hosts[(slices.Index(r.hosts, r.url.Host)+1)%len(r.hosts)]
}

func checkHost(host string) error {
	if !wire.ValidAddress(host) {
		return fmt.Errorf("%w: %.64q is no node's address", wire.ErrMalformed, host)
	}
	return nil
}
