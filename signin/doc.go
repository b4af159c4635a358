// Package signin tells a server who a client is. A [Func] is the hook, and [JWT]
// makes one that verifies JSON Web Tokens.
package signin
