// Package wasmbuild builds the browser client with the Go toolchain: for a running server,
// from the source that the server was built from, and for a release, into the server itself.
package wasmbuild
