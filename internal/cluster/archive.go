package cluster

import (
	"context"
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/tickwire/tickwire/internal/saves"
)

// slowestTransfer, in bytes a second, sets how long one attempt at a save may take.
const slowestTransfer = 2 << 20

// An object is one sealed save in the object store. The zero value is none.
type object struct {
	Name   string `json:"name"`
	Chunks string `json:"chunks"` // the id under which the store keeps its bytes
	Bytes  int    `json:"bytes"`
}

func (o object) timeout() time.Duration {
	return requestTimeout + time.Duration(o.Bytes)*time.Second/slowestTransfer
}

// An archive holds saves. It cannot tell which of them count: the rooms' records do.
type archive struct {
	name   string
	js     jetstream.JetStream
	store  jetstream.ObjectStore
	stream jetstream.Stream // under the store
}

func openArchive(ctx context.Context, o *opener, name string) (a *archive, err error) {
	a = &archive{name: name, js: o.js}
	if a.store, err = o.objectStore(ctx, name); err != nil {
		return nil, err
	}
	return a, retry(ctx, requestTimeout, func(ctx context.Context) (err error) {
		a.stream, err = a.js.Stream(ctx, a.streamName())
		return err
	})
}

func (a *archive) streamName() string { return "OBJ_" + a.name }

// put uses a new name for each attempt too, since a late one would replace the object.
func (a *archive) put(ctx context.Context, room string, body []byte) (object, error) {
	sealed := saves.Seal(nil, body)
	o := object{Bytes: len(sealed)}
	err := retry(ctx, o.timeout(), func(ctx context.Context) error {
		info, err := a.store.PutBytes(ctx, room+"/"+rand.Text(), sealed)
		if err == nil {
			o.Name, o.Chunks = info.Name, info.NUID
		}
		return err
	})
	return o, err
}

// get keeps asking for an object that is not found, since a replica may not have it yet.
func (a *archive) get(ctx context.Context, o object) (body []byte, err error) {
	if o.Name == "" {
		return nil, nil
	}
	var sealed []byte
	if err = retry(ctx, o.timeout(), func(ctx context.Context) (err error) {
		sealed, err = a.store.GetBytes(ctx, o.Name)
		return err
	}); err == nil {
		body, err = saves.Unseal(sealed)
	}
	if err != nil {
		return nil, fmt.Errorf("object %s in %s: %w", o.Name, a.name, err)
	}
	return body, nil
}

// remove purges an object's two subjects. The store's Delete would leave a marker for every
// save there ever was. What it fails to remove is swept up later.
func (a *archive) remove(ctx context.Context, o object) {
	if o.Name == "" {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	for _, subject := range a.subjectsOf(o) {
		_ = a.stream.Purge(ctx, jetstream.WithPurgeSubject(subject))
	}
}

// subjectsOf follows the layout of object stores that all NATS clients share.
func (a *archive) subjectsOf(o object) []string {
	return []string{
		fmt.Sprintf("$O.%s.C.%s", a.name, o.Chunks),
		fmt.Sprintf("$O.%s.M.%s", a.name, base64.URLEncoding.EncodeToString([]byte(o.Name))),
	}
}

func (a *archive) size(ctx context.Context) (bytes int64, err error) {
	stream, err := a.js.Stream(ctx, a.streamName()) // a handle of its own, since Info changes one
	if err != nil {
		return 0, err
	}
	return int64(stream.CachedInfo().State.Bytes), nil
}
