//go:build unix

package clustertest

import (
	"crypto/rand"
	"fmt"
	"sync/atomic"
	"testing"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/tickwire/tickwire/internal/testkit"
)

func TestEveryBucketGetsThreeReplicas(t *testing.T) {
	t.Parallel()
	f := newFleet(t, sharedNATS(t), longLease(), 0)
	testkit.Await(t, "NATS makes a bucket", func() bool { // as if it had had one server then
		_, err := f.js.CreateKeyValue(t.Context(), jetstream.KeyValueConfig{Bucket: f.name + "-rooms"})
		return err == nil
	})
	f.add()
	for _, name := range []string{"KV_%s-nodes", "KV_%s-rooms", "KV_%s-addresses", "KV_%s-tickets", "OBJ_%s-saves"} {
		testkit.Await(t, name+" has three replicas", func() bool {
			stream, err := f.js.Stream(t.Context(), fmt.Sprintf(name, f.name))
			return err == nil && stream.CachedInfo().Config.Replicas == 3
		})
	}
}

// BenchmarkSave has many rooms save at once, through three NATS servers. The bytes do not compress.
func BenchmarkSave(b *testing.B) {
	for _, c := range []struct{ kib, roomsPerCore int }{{4, 0}, {4, 32}, {64, 32}, {1024, 2}} {
		b.Run(fmt.Sprintf("KiB=%d/roomsPerCore=%d", c.kib, c.roomsPerCore), func(b *testing.B) {
			node, body := enter(b, sharedNATS(b), rand.Text()), make([]byte, c.kib<<10)
			rand.Read(body)
			var rooms atomic.Int64
			save := func(next func() bool) {
				lock, _, err := node.Lock(b.Context(), fmt.Sprint(rooms.Add(1)))
				for err == nil && next() {
					err = lock.Write(b.Context(), body)
				}
				if err != nil {
					b.Error(err)
				}
			}
			b.SetBytes(int64(len(body)))
			if b.ResetTimer(); c.roomsPerCore == 0 {
				save(b.Loop)
			} else {
				b.SetParallelism(c.roomsPerCore)
				b.RunParallel(func(pb *testing.PB) { save(pb.Next) })
			}
			b.ReportMetric(float64(b.N)/b.Elapsed().Seconds(), "saves/s")
		})
	}
}
