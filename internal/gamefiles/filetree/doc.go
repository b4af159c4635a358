// Package filetree lists the files that a person put in a folder, leaving out
// what editors and operating systems put there.
package filetree
