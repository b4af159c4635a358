// Package boards keeps the rooms' Leaderboard objects fresh. A server's Refresher queries each board that some room
// shows, once for all rooms, and each room's View takes the results without waiting.
package boards
