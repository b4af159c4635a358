// Package encoder turns a world's changes into the sections of batches. Package delta explains the
// terms channel, lane and series, and package visibility explains common, public and personal.
//
// It works in three stages, and only the last is done for each client:
//
//   - An ecs.Watcher finds what has changed. A track (track.go) for each channel holds
//     every entity's values as they travel, with their predictors.
//   - A feed (feed.go) is a set of entities in slots. The common objects of a store
//     are in shared feeds, each encoded once a tick for all clients. A client that
//     opens a store that has ever been hidden gets a fresh copy, an edition (edition.go).
//   - A Viewer (viewer.go) gathers the shared feeds that its player may see, and
//     adds a feed of its own with what is personal to that player. For a client that
//     predicts, this includes some values without rounding (exact.go).
//
// Each stage is spread over the cores (threads.go). section.go has the layout of what a feed writes.
package encoder
