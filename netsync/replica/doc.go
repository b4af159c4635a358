// Package replica holds a client's copy of what it may see: an ecs.World with the
// server's ids, kept up to date from keyframes and batches.
//
// A frame is first decoded into feeds, which hold the values as they travel
// (feed.go, group.go). Only when all of it has made sense, and its checksum
// agrees, does the world change (commit.go). Handlers then hear the net change
// (events.go), so a keyframe reports no removal and addition for what stayed.
//
// Programs get a Replica from package client.
package replica
