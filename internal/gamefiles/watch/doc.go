// Package watch waits for the files in a folder to be saved.
//
// The system's events only say when to look. What has changed is found by comparing
// listings, so it does not matter how an editor saves, nor whether an event is lost.
package watch
