// Package inspector serves the data of the inspector's page, as docs/inspector.md describes
// it. Package admin guards the routes, and package probe does the reading inside a room.
package inspector
