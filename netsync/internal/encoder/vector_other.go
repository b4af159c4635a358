//go:build !amd64 || purego

package encoder

import "github.com/tickwire/tickwire/ecs"

func slotsInVectors(_, _ []uint32, _ []uint64) (found, done int) { return 0, 0 }

func indexesInVectors([]uint32, []ecs.Entity) (done int) { return 0 }
