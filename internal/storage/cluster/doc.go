// Package cluster lets several servers, the nodes, run one game's rooms between them. It is
// a saves.Store on NATS JetStream, which settles every question that nodes could disagree on.
// A node locks a room and writes its saves in room_lock.go.
//
// A cluster has five buckets:
//
//	NAME-nodes       a key for each node's lease, which NATS drops unless it is renewed (lease.go)
//	NAME-rooms       a key for each room: its node and its last two saves (room_record.go); and the identity
//	NAME-saves       an object for each save, under a name that is never used again (save_bucket.go)
//	NAME-addresses   a key for each address that a node has had within a day (addresses.go)
//	NAME-tickets     a key for each ticket of a recent move: the room that has taken it (tickets.go)
//
// Two rules keep a room on one node. First, a room's key changes only by compare-and-swap, which is also how a
// save is committed, so a node that has been replaced can commit nothing. Second, a node takes over a room
// only once NATS has dropped the former holder's lease. By then the former holder has stopped the room by its
// own clock. Reads may be stale, so no decision rests on a read alone: a conditional write confirms each
// decision.
package cluster
