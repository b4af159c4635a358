// Package shadow finds the objects that solid tiles hide from an eye.
//
// An eye sees an object if the straight line between them touches no solid tile, not even at a corner. [Place]
// has the rule for an eye or an object that is in a solid tile itself.
//
// A ray for each pair would be slow, so a [Caster] handles all of an eye's objects at once. It takes the walls from
// the eye outwards, 64 at a time, and tabulates which of them cover each step of direction and of distance. A few
// look-ups then settle most objects. One that shares a step with the edge of a shadow is tested against that wall
// itself, so the result is exact.
package shadow
