// Package visibility decides who may see what. It is a rule of the game, not of the
// network: the replicator, the checks on commands and notifications all ask it.
//
// Most objects are common: every player sees their public fields, unless their
// store is hidden from that player. Those are classified once for all. Each
// player's [View] lists only what is personal: objects that are not common, and
// common ones whose private fields the player may read.
//
// Answers are as of the last Update.
package visibility
