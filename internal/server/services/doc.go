// Package services sends a game's calls to the HTTP services that the operator has named. It owns the limits on
// those calls: how many run at once, how long they take, how often they are repeated, and how large an answer is.
package services
