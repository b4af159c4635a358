package examples_test

import "github.com/tickwire/tickwire/ecs"

// Every test of an example also checks that the engine notes each write to a column that it has not exposed.
func init() { ecs.AuditWrites = true }
