// Package watch waits for the files in a folder to be saved.
//
// The operating system's file events only say when to list the folder again. What has changed is found by comparing
// listings, so it does not matter how an editor saves, nor whether an event is lost.
package watch
