// Package encoder turns a world's changes into the sections of batches.
//
// It works in three stages, and only the last is done for each client:
//
//   - A watcher finds what has changed. A track (track.go) for each channel holds
//     every entity's values as they travel, with their predictors.
//   - A feed (feed.go) is a set of entities in slots. The common objects of a store
//     are in shared feeds, each encoded once a tick for all who get it. Those
//     who come to a store that has been hidden get new editions (edition.go).
//   - A Viewer (viewer.go) gathers the shared feeds that its player may see, and
//     adds a feed of its own with what is personal to that player.
//
// Each stage is spread over the cores (threads.go). section.go has the layout of what a feed writes.
package encoder
