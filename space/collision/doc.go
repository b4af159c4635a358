// Package collision moves the objects that have a Collider, and finds what they touch. The built-in system
// movement calls Solver.Step once a tick, and a step has these phases:
//
//  1. Each body travels alone, against the solid tiles, the immovable colliders and those that push. Before that,
//     a pile of movers on one spot is laid out around it.
//  2. A body that is fast enough to pass through another mover travels again, against the others' routes.
//  3. Pairs whose routes come together have touched, and two movers that end up overlapping press on each other.
//  4. Each body gives way to that pressure, as far as the walls allow.
//
// A phase reads only what earlier phases wrote, sums are exact, and ties go by geometry and then by entity. So a
// body's result depends on what it meets, and never on the order of rows or on distant bodies. Nothing is kept
// from one step to the next but memory.
//
// A Position is a float32, so a body can seldom stand exactly on a surface. Each body therefore has a slack of about
// one float32 step. A gap or an overlap within the slack counts as contact, and an obstacle blocks only a body
// that heads for its core, which is the obstacle shrunk by the slack. That is why nothing catches on a seam.
package collision
