//go:build !amd64 || purego

package ecs

func differingInVectors(_, _ address, _ int, _ uintptr) (rows uint64, ok bool) { return 0, false }
