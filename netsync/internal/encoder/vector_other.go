//go:build !amd64 || purego

package encoder

func slotsInVectors(_, _ []uint32, _ []uint64) (found, done int) { return 0, 0 }
