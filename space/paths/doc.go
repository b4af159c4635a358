// Package paths finds ways round solid tiles and immovable colliders: once for Finder.Path, and in each tick for
// the objects that have Seek. A Navigator does both for a world.
//
// The parts, from the bottom up:
//
//   - The terrain is the tiles and the colliders. It says exactly whether a body can go straight from here to there.
//   - A lattice is a graph over the terrain for bodies of one size, with a node in each cell that has room for one.
//   - A field holds the distances from the nodes of a lattice to one goal.
//   - A point joins a lattice at some nearby nodes, its doors. Path reads a whole way from door to door, and a
//     seeker only its next step.
//
// Lattices and fields are caches, and are worked out only as far as they are asked. No answer depends on what has
// been asked before.
package paths
