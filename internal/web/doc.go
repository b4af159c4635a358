// Package web serves what a browser loads: the pages in static/, the client that is
// built from wasm/, and the game's description and images.
package web
