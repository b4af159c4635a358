package cluster

import (
	"bytes"
	"context"
	"encoding/binary"
	"math/rand/v2"
	"testing"

	"github.com/cespare/xxhash/v2"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/tickwire/tickwire/internal/storage/saves"
	"github.com/tickwire/tickwire/internal/testkit"
)

// stoppedWithTwoSaves leaves the room "attic" with the saves "one" and "two".
func stoppedWithTwoSaves(t *testing.T) (*Node, record) {
	n := join(t, newCluster(t), "a:1")
	c := take(t, n, "attic", "", false)
	write(t, c, "one")
	write(t, c, "two")
	testkit.NoError(t, c.Release(testkit.Context(t), true))
	return n, testkit.Must(n.readRecord(testkit.Context(t), "attic"))
}

// replace changes the bytes of a stored object, or with nil loses them.
func replace(t *testing.T, n *Node, o object, stored []byte) {
	testkit.NoError(t, n.saveBucket.leader.Purge(testkit.Context(t), jetstream.WithPurgeSubject(n.saveBucket.chunkSubject(o))))
	if stored != nil {
		testkit.Must(n.saveBucket.js.Publish(testkit.Context(t), n.saveBucket.chunkSubject(o), stored))
	}
}

func isAsItWas(t *testing.T, n *Node, before record) {
	t.Helper()
	testkit.Equal(t, string(testkit.Must(n.readRecord(testkit.Context(t), "attic")).encode()), string(before.encode()))
}

func TestADamagedSaveGivesWayToTheOneBefore(t *testing.T) {
	t.Parallel()
	changed := bytes.Replace(saves.Seal(nil, []byte("two")), []byte("two"), []byte("tow"), 1)
	for name, stored := range map[string][]byte{"changed": changed, "lost": nil} {
		t.Run(name, func(t *testing.T) {
			n, before := stoppedWithTwoSaves(t)
			replace(t, n, before.Save, stored)
			write(t, take(t, n, "attic", "one", false), "three")
			testkit.Equal(t, testkit.Must(n.readRecord(testkit.Context(t), "attic")).Previous, before.Previous)
		})
	}
}

func TestARoomWithoutAGoodSaveStaysAsItWas(t *testing.T) {
	n, before := stoppedWithTwoSaves(t)
	replace(t, n, before.Save, nil)
	replace(t, n, before.Previous, []byte("not a save"))
	testkit.ErrorContains(t, refusal(t, n, "attic"), "delete the key room.attic from test-rooms")
	isAsItWas(t, n, before)
	testkit.NoError(t, n.rooms.Delete(testkit.Context(t), "room.attic"))
	take(t, n, "attic", "", false)
}

func TestANewerBuildsSaveDoesNotGiveWayToTheOneBefore(t *testing.T) {
	n, before := stoppedWithTwoSaves(t)
	newer := []byte("TICKSAVE\xff\xff")
	replace(t, n, before.Save, binary.LittleEndian.AppendUint64(newer, xxhash.Sum64(newer)))
	testkit.ErrorIs(t, refusal(t, n, "attic"), saves.ErrNewer)
	isAsItWas(t, n, before)
}

// A garblingPublisher changes the first message that it sends, and NATS confirms that.
type garblingPublisher struct {
	jetstream.JetStream
	isDone bool
}

func (p *garblingPublisher) PublishAsync(subject string, data []byte, options ...jetstream.PublishOpt) (jetstream.PubAckFuture, error) {
	if !p.isDone {
		p.isDone, data = true, make([]byte, len(data))
	}
	return p.JetStream.PublishAsync(subject, data, options...)
}

func TestASaveThatDoesNotReadBackIsWrittenAgain(t *testing.T) {
	n := join(t, newCluster(t), "a:1")
	n.saveBucket.js = &garblingPublisher{JetStream: n.saveBucket.js}
	c := take(t, n, "attic", "", false)
	write(t, c, "one")
	testkit.Equal(t, messages(t, n, n.saveBucket.streamName()), 2)
	testkit.NoError(t, c.Release(testkit.Context(t), true))
	take(t, n, "attic", "one", true)
}

// A laggingStream does not find the first messages that it is asked for.
type laggingStream struct {
	jetstream.Stream
	misses int
}

func (s *laggingStream) GetMsg(ctx context.Context, sequence uint64, options ...jetstream.GetMsgOpt) (*jetstream.RawStreamMsg, error) {
	if s.misses--; s.misses >= 0 {
		return nil, jetstream.ErrMsgNotFound
	}
	return s.Stream.GetMsg(ctx, sequence, options...)
}

func TestALeaderThatIsBehindDoesNotTakeARoomBack(t *testing.T) {
	n, _ := stoppedWithTwoSaves(t)
	testkit.Equal(t, n.saveBucket.leader.CachedInfo().Config.AllowDirect, false)
	n.saveBucket.leader = &laggingStream{Stream: n.saveBucket.leader, misses: 3}
	take(t, n, "attic", "two", true)
}

func TestASaveIsAnObjectAsAnyNATSClientReadsAndWritesThem(t *testing.T) {
	n := join(t, newCluster(t), "a:1")
	body := make([]byte, 3*chunkBytes)
	testkit.Must(rand.NewChaCha8([32]byte{}).Read(body))
	save := testkit.Must(n.saveBucket.put(testkit.Context(t), "attic", body))
	store := testkit.Must(n.saveBucket.js.ObjectStore(testkit.Context(t), "test-saves"))
	testkit.Equal(t, bytes.Equal(testkit.Must(saves.Unseal(testkit.Must(store.GetBytes(testkit.Context(t), save.Name)))), body), true)

	info := testkit.Must(store.PutBytes(testkit.Context(t), "attic/other", saves.Seal(nil, body)))
	testkit.Equal(t, bytes.Equal(testkit.Must(n.saveBucket.get(testkit.Context(t), object{Name: info.Name, Chunks: info.NUID, Bytes: int(info.Size)})), body), true)
}
