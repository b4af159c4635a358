// Package components holds the components that every game has.
//
// A Go literal such as Shape{} has zeros where the tags give defaults. Start from
// ecs.Default[Shape]() to get those.
package components
