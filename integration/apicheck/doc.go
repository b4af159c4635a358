// Package apicheck holds the tests that compare what Tickwire offers with its record
// in the folder api: the Go API, the command line and the Lua API.
//
// A record has a line for each item that Tickwire promises to keep, and only what the manual shows is promised. A
// line that no longer matches the code means an incompatible change. After an addition, bring the records up to
// date with
//
//	go test ./integration/apicheck -update
//
// which never takes a line out.
package apicheck
