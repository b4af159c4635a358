package scripting_test

import "github.com/tickwire/tickwire/ecs"

// Scripts write to columns without exposing them, so every test here also checks that each write is noted.
func init() { ecs.AuditWrites = true }
