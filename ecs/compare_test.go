package ecs

import (
	"math/rand/v2"
	"testing"
)

func TestDifferingRowsFindsEveryByteOfEverySize(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for size := 1; size <= 40; size++ {
		for round := range 60 {
			rows := BlockRows - round%2*random.IntN(BlockRows)
			a, b := make([]byte, rows*size), make([]byte, rows*size)
			var want uint64
			for range 1 << (round % 10) {
				at := random.IntN(len(b))
				b[at], want = 1<<random.IntN(8), want|1<<(at/size)
			}
			if got := differingRows(address(&a[0]), address(&b[0]), rows, uintptr(size)); got != want {
				t.Fatalf("%d rows of %d bytes: got %x, want %x", rows, size, got, want)
			}
		}
	}
}
