package cluster

// An object is laid out as in any NATS object store: its chunks in order on one subject, and its description
// on another subject. The object store's own Put is not used, because after a change of leader Put sends
// chunks again from a buffer that it has refilled meanwhile, and reports success.

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/nats-io/nats.go/jetstream"
)

const (
	chunkBytes = 128 << 10
	// slowestTransfer, in bytes a second, sets how long one attempt at a save may take.
	slowestTransfer = 2 << 20
)

// An object is one sealed save in the object store. The zero value means that there is no save.
type object struct {
	Name   string `json:"name"`
	Chunks string `json:"chunks"` // the id under which the store keeps its bytes
	Bytes  int    `json:"bytes"`
}

func (o object) timeout() time.Duration {
	return requestTimeout + time.Duration(o.Bytes)*time.Second/slowestTransfer
}

func (a *saveBucket) chunkSubject(o object) string {
	return fmt.Sprintf("$O.%s.C.%s", a.name, o.Chunks)
}

func (a *saveBucket) infoSubject(o object) string {
	return fmt.Sprintf("$O.%s.M.%s", a.name, base64.URLEncoding.EncodeToString([]byte(o.Name)))
}

// upload returns the stream's sequence number of the first chunk, once NATS has confirmed every
// message. No message is sent twice, since a chunk that came late would be out of order.
func (a *saveBucket) upload(ctx context.Context, o object, sealed []byte) (first uint64, err error) {
	var sent []jetstream.PubAckFuture
	send := func(subject string, data []byte) error {
		answer, err := a.js.PublishAsync(subject, data, jetstream.WithRetryAttempts(0))
		sent = append(sent, answer)
		return err
	}
	for chunk := range slices.Chunk(sealed, chunkBytes) {
		if err := send(a.chunkSubject(o), chunk); err != nil {
			return 0, err
		}
	}
	if err := send(a.infoSubject(o), a.describe(o, sealed, len(sent))); err != nil {
		return 0, err
	}
	for _, answer := range slices.Backward(sent) {
		select {
		case ack := <-answer.Ok():
			first = ack.Sequence
		case err := <-answer.Err():
			return 0, err
		case <-ctx.Done():
			return 0, ctx.Err()
		}
	}
	return first, nil
}

// describe returns the message by which NATS's own tools list and fetch an object.
func (a *saveBucket) describe(o object, sealed []byte, chunks int) []byte {
	digest := sha256.New()
	digest.Write(sealed)
	info, _ := json.Marshal(jetstream.ObjectInfo{ // Strings and numbers always encode.
		ObjectMeta: jetstream.ObjectMeta{Name: o.Name}, Bucket: a.name, NUID: o.Chunks,
		Size: uint64(len(sealed)), Chunks: uint32(chunks), Digest: jetstream.GetObjectDigestValue(digest),
	})
	return info
}

// verify reads an object back from any replica. If that replica does not have the whole object yet, verify
// tries again.
func (a *saveBucket) verify(ctx context.Context, o object, first uint64, sealed []byte) error {
	return retry(ctx, o.timeout(), func(ctx context.Context) error {
		stored, err := a.download(ctx, a.replicas, o, first)
		switch {
		case err != nil:
			return err
		case !bytes.HasPrefix(sealed, stored):
			return permanent{errors.New("NATS holds other bytes than those of the save")}
		case len(stored) < len(sealed):
			return fmt.Errorf("NATS holds only %d of the save's %d bytes", len(stored), len(sealed))
		}
		return nil
	})
}

// download returns the chunks that a stream has of an object, from a sequence number on. Some may be missing.
func (a *saveBucket) download(ctx context.Context, from jetstream.Stream, o object, next uint64) (stored []byte, err error) {
	for len(stored) < o.Bytes {
		chunk, err := from.GetMsg(ctx, next, jetstream.WithGetMsgSubject(a.chunkSubject(o)))
		if errors.Is(err, jetstream.ErrMsgNotFound) {
			break
		} else if err != nil {
			return nil, err
		}
		stored, next = append(stored, chunk.Data...), chunk.Sequence+1
	}
	return stored, nil
}
