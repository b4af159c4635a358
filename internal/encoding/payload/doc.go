// Package payload defines the loosely typed data that events, notifications, join
// options and commands carry between Go, Lua and the network.
//
// A payload value is nil, a bool, a float64, a string, an ecs.Entity, a []any, a
// map[string]any, or a map[any]any whose keys are bools, float64s and strings.
package payload
