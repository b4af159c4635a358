package cluster

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"github.com/tickwire/tickwire/internal/storage/saves"
)

// confirmDamageAfter is how long a save has to read as damaged before that is believed, since a leader that
// has just been elected may not have stored the last messages yet.
const confirmDamageAfter = 2 * time.Second

// A saveBucket is the object store that holds saves. Only the rooms' records say which of its objects are in
// use.
type saveBucket struct {
	name string
	js   jetstream.JetStream
	// These are two handles for the stream under the object store. They differ in who answers a read: any
	// replica, which is cheap and may be behind, or the leader alone.
	replicas, leader jetstream.Stream
}

func openSaveBucket(ctx context.Context, o *bucketOpener, name string) (*saveBucket, error) {
	if err := o.objectStore(ctx, name); err != nil {
		return nil, err
	}
	a := &saveBucket{name: name, js: o.js}
	return a, retry(ctx, requestTimeout, func(ctx context.Context) (err error) {
		if a.replicas, err = a.js.Stream(ctx, a.streamName()); err != nil {
			return err
		}
		if a.leader, err = a.js.Stream(ctx, a.streamName()); err == nil {
			a.leader.CachedInfo().Config.AllowDirect = false // GetMsg uses this flag to choose whom it asks.
		}
		return err
	})
}

func (a *saveBucket) streamName() string { return "OBJ_" + a.name }

// put stores a save, and returns once it has read the save back. Each attempt uses a new name, so that late
// chunks from a failed attempt do not get into the next attempt's object.
func (a *saveBucket) put(ctx context.Context, room string, body []byte) (object, error) {
	sealed := saves.Seal(nil, body)
	o := object{Bytes: len(sealed)}
	err := retry(ctx, o.timeout(), func(attempt context.Context) error {
		o.Name, o.Chunks = room+"/"+rand.Text(), rand.Text()
		first, err := a.upload(attempt, o, sealed)
		if err == nil {
			err = a.verify(attempt, o, first, sealed)
		}
		if err != nil {
			a.remove(ctx, o)
		}
		return err
	})
	return o, err
}

// newestGood returns the body of a room's last save. If that save is damaged, newestGood returns the body of
// the previous save, and the damage.
func (a *saveBucket) newestGood(ctx context.Context, kept history) (body []byte, damage, err error) {
	if body, damage = a.get(ctx, kept.Save); !errors.Is(damage, saves.ErrDamaged) || kept.Previous.Name == "" {
		return body, nil, damage
	}
	switch body, err = a.get(ctx, kept.Previous); {
	case errors.Is(err, saves.ErrDamaged):
		return nil, nil, fmt.Errorf("%w; %w", damage, err)
	case err != nil:
		return nil, nil, err
	}
	return body, damage, nil
}

// get reads a save. It fails with saves.ErrDamaged only if NATS has answered, and the save is missing or
// changed.
func (a *saveBucket) get(ctx context.Context, o object) (body []byte, err error) {
	if o.Name == "" {
		return nil, nil
	}
	var damagedSince time.Time
	err = retry(ctx, o.timeout(), func(ctx context.Context) error {
		sealed, err := a.download(ctx, a.leader, o, 1)
		if err != nil {
			damagedSince = time.Time{}
			return err
		}
		switch body, err = saves.Unseal(sealed); {
		case err == nil:
			return nil
		case !errors.Is(err, saves.ErrDamaged):
			return permanent{err}
		case damagedSince.IsZero():
			damagedSince = time.Now()
		case time.Since(damagedSince) > confirmDamageAfter:
			return permanent{err}
		}
		return errors.New("the save does not read back whole")
	})
	if err != nil {
		return nil, fmt.Errorf("object %s in %s: %w", o.Name, a.name, err)
	}
	return body, nil
}

// remove purges an object's two subjects. The object store's own Delete would leave a marker for every save
// ever written. Garbage collection takes whatever remove fails to purge.
func (a *saveBucket) remove(ctx context.Context, o object) {
	if o.Name == "" {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	for _, subject := range a.subjectsOf(o) {
		_ = a.leader.Purge(ctx, jetstream.WithPurgeSubject(subject))
	}
}

func (a *saveBucket) subjectsOf(o object) []string {
	return []string{a.chunkSubject(o), a.infoSubject(o)}
}

func (a *saveBucket) size(ctx context.Context) (bytes int64, err error) {
	stream, err := a.js.Stream(ctx, a.streamName()) // The call gets a fresh handle, since Info would change a shared handle.
	if err != nil {
		return 0, err
	}
	return int64(stream.CachedInfo().State.Bytes), nil
}
