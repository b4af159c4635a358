// Package replica holds a client's copy of what it may see: an ecs.World with the
// server's ids, kept up to date from keyframes and batches.
//
// An [Updater] first decodes a frame into feeds, which hold the values in the form in which they
// travel (updater.go, feed.go, group.go). The world changes only once the whole frame has been
// decoded and its checksum agrees (commit.go). Handlers are then called with the net change
// (events.go), so a keyframe does not report an entity that stayed as removed and added.
//
// Programs get a [Replica] from package client, which keeps the updater to itself.
package replica
