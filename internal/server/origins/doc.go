// Package origins decides which names a server answers to and which web pages may use it.
//
// A browser lets any page send requests to any server, even a server on the player's own computer. The Origin
// header tells which site the page comes from. The Host header exposes a site that has pointed its own name at
// the server's address (DNS rebinding), so as to pass for the server's own page.
package origins
