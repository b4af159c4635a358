// Package bots puts a server under load with real clients. The clients can play any game, since they send random
// commands that fit the game's schemas.
package bots
