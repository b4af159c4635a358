// Package visibility decides who may see what. It is a rule of the game, not of the
// network: the replicator, the checks on commands and notifications all ask it.
//
// Most objects are common: every player sees their public fields, unless their store is hidden from
// that player. A common object whose store is hidden from nobody is public. Common objects are
// classified once for all players (common.go). Each player's [View] lists only what is personal: the
// objects that are not common, and the common objects whose private fields the player may read
// (personal.go, entries.go). In a game with limited sight, an object that is seen only from nearby
// is called ranged (sight.go). Solid tiles may hide such an object (walls.go), and the map's chunks are
// ranged too (chunks.go).
//
// All answers describe the world as it was at the last [Views.Update].
package visibility
