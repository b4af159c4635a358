// Package inside lets Tickwire's packages offer each other what users cannot call. Go
// has only one level of export, so such a function takes a [Proof], which no other
// module can name. It is no part of the public API, and may change at any time.
package inside

// Proof shows that a caller is one of Tickwire's own packages.
type Proof struct{ _ struct{} }

// Key is the Proof to pass.
var Key Proof
