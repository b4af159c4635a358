// Package shadow finds the objects that solid tiles hide from an eye.
//
// An eye sees an object if the straight line between them touches no solid tile, not even at a corner. [Place]
// has the rule for an eye or an object that is in a solid tile itself.
//
// A ray for each pair would be slow, so a [Caster] handles all of an eye's objects at once. It sorts them by
// direction, and then visits the walls from the eye outwards. Each wall is tested only against the objects in its
// direction. The sorting saves tests and decides nothing, so the result is exact.
package shadow
