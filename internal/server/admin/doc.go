// Package admin serves an operator's routes: health and the list of rooms for anyone, and metrics,
// profiles and the inspector's data for whoever has the admin token.
package admin
