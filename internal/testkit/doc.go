// Package testkit holds what the tests of all packages share: assertions, files, a log that
// is collected, and a check for leaked goroutines. It imports nothing of Tickwire, so any
// test can use it. Helpers that need parts of Tickwire are in the packages below it.
package testkit
