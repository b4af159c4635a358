// Package shown works out what a client draws. A [View] is a second copy of the world, in which the player's own
// objects are predicted and all others move smoothly from tick to tick. Programs get theirs from Client.Shown.
//
// The view's playback queues the replica's changes, and applies each tick's when the playhead gets there. The
// playhead stays just far enough behind the newest tick for the link's jitter and loss. The overlay lays the
// predicted objects over that. Both write to the stage, which holds the view's world.
package shown
