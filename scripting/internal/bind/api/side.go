package api

import "slices"

// Side says which of a module's two scripts has a class or a member.
type Side uint8

// These are the sides that a class or a member can be available on.
const (
	Both   Side = iota
	Client      // main.lua
	Server      // server.lua
)

// String names the side as authors know it, such as "main.lua".
func (s Side) String() string { return [...]string{"both", "main.lua", "server.lua"}[s] }

// Has reports whether this side has a class or a member that is marked with the given side.
func (s Side) Has(mark Side) bool { return mark == Both || mark == s }

// On returns a copy of the class for one of a module's two scripts. In the copy, using a member that only the
// other script has raises an error that names the member and that script.
func (c Class) On(side Side) Class {
	c.Members = slices.Clone(c.Members)
	for i := range c.Members {
		c.Members[i].foreign = !side.Has(c.Members[i].Side)
	}
	return c
}
