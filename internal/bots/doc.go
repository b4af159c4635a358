// Package bots loads a server with real clients that play any game, by sending
// random commands that fit its schemas.
package bots
