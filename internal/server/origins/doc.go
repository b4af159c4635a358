// Package origins decides which names a server answers to and which web pages may use it.
//
// A browser lets any page send requests to any server, such as one on the player's own
// computer. The Origin header tells whose page it is. The Host header gives away a page
// that has pointed its own name at the server's address (DNS rebinding) to pass for its own.
package origins
