// Package testpage connects to a server as a web page does, for tests that need no browser.
package testpage
