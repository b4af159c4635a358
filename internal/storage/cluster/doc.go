// Package cluster lets several servers, the nodes, run one game's rooms between them. It is
// a saves.Store on NATS JetStream, which settles every question that nodes could disagree on.
//
// A cluster has four buckets:
//
//	NAME-nodes       a key for each node's lease, which NATS drops unless it is renewed (lease.go)
//	NAME-rooms       a key for each room: its node and its last two saves (record.go); and the identity
//	NAME-saves       an object for each save, under a name that is never used again (archive.go)
//	NAME-addresses   a key for each address that a node has had within a day (addresses.go)
//
// Two rules keep a room in one place. A room's key changes only by compare-and-swap, which
// is also what commits a save, so a node that has been replaced can commit nothing. And a
// node takes a room from another only once NATS has dropped that one's lease, by which
// time the other has stopped the room by its own clock. Reads may be stale, so none
// decides anything: a write that would have failed has the last word.
package cluster
