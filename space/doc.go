// Package space holds what happens in the game's two-dimensional plane: the tile map, collisions,
// searches for neighbours, rays and paths.
//
// It needs only a world, so it works on a room's world and on a client's replica alike. All state is in
// components. Whatever this package keeps is a cache that follows from them, so saves, reloads and
// rollbacks need nothing of it. Results are the same bits on any processor and any number of threads.
package space
