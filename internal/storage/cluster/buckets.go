package cluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/tickwire/tickwire/internal/wire/tickets"
)

const (
	wantedReplicas = 3
	// peerTimeout is how long a new cluster waits for NATS servers that are still starting.
	peerTimeout = 5 * time.Second
)

// The codes by which NATS says that it has too few servers for a number of replicas.
const (
	codeNoPeers      jetstream.ErrorCode = 10005
	codeNotClustered jetstream.ErrorCode = 10074
)

// buckets is a cluster's part of JetStream.
type buckets struct {
	leases, rooms, addresses, tickets jetstream.KeyValue
	saveBucket                        *saveBucket
	lease                             time.Duration // the time to live of the keys in leases
}

func openBuckets(ctx context.Context, js jetstream.JetStream, config Options) (b buckets, err error) {
	o := &bucketOpener{js: js, replicas: wantedReplicas}
	if b.leases, err = o.keyValue(ctx, config.Name+"-nodes", cmp.Or(config.Lease, DefaultLease)); err != nil {
		return b, err
	}
	if b.rooms, err = o.keyValue(ctx, config.Name+"-rooms", 0); err != nil {
		return b, err
	}
	if b.addresses, err = o.keyValue(ctx, config.Name+"-addresses", addressLife+announceEvery); err != nil {
		return b, err
	}
	if b.tickets, err = o.keyValue(ctx, config.Name+"-tickets", tickets.RememberFor); err != nil {
		return b, err
	}
	if b.saveBucket, err = openSaveBucket(ctx, o, config.Name+"-saves"); err != nil {
		return b, err
	}
	for _, stream := range []string{streamOf(b.leases), streamOf(b.rooms), streamOf(b.addresses), streamOf(b.tickets), b.saveBucket.streamName()} {
		if err := o.replicate(ctx, stream); err != nil {
			config.Logger.Warn("the cluster cannot outlast the loss of a NATS server", "cause", err.Error())
			break
		}
	}
	return b, b.readLease(ctx, config)
}

func streamOf(bucket jetstream.KeyValue) string { return "KV_" + bucket.Bucket() }

func (b *buckets) readLease(ctx context.Context, config Options) error {
	return retry(ctx, requestTimeout, func(ctx context.Context) error {
		status, err := b.leases.Status(ctx)
		if err != nil {
			return err
		}
		if b.lease = status.TTL(); b.lease <= 0 {
			return permanent{fmt.Errorf("the bucket %s has no time to live, so it is not Tickwire's: give the cluster another name", status.Bucket())}
		}
		if config.Lease != 0 && config.Lease != b.lease {
			config.Logger.Warn("the cluster keeps the lease that it was made with", "lease", b.lease, "ignored", config.Lease)
		}
		return nil
	})
}

// A bucketOpener opens buckets, and creates missing buckets with as many replicas as NATS has servers for.
type bucketOpener struct {
	js         jetstream.JetStream
	replicas   int
	shortSince time.Time // when NATS first had too few servers
}

func (o *bucketOpener) keyValue(ctx context.Context, name string, ttl time.Duration) (bucket jetstream.KeyValue, err error) {
	err = o.open(ctx, name, func(ctx context.Context) (err error) {
		if bucket, err = o.js.KeyValue(ctx, name); errors.Is(err, jetstream.ErrBucketNotFound) {
			bucket, err = o.js.CreateKeyValue(ctx, jetstream.KeyValueConfig{Bucket: name, TTL: ttl, Replicas: o.replicas})
		}
		return err
	})
	return bucket, err
}

func (o *bucketOpener) objectStore(ctx context.Context, name string) error {
	return o.open(ctx, name, func(ctx context.Context) (err error) {
		if _, err = o.js.ObjectStore(ctx, name); errors.Is(err, jetstream.ErrBucketNotFound) {
			_, err = o.js.CreateObjectStore(ctx, jetstream.ObjectStoreConfig{Bucket: name, Replicas: o.replicas})
		}
		return err
	})
}

func (o *bucketOpener) open(ctx context.Context, name string, attempt func(context.Context) error) error {
	err := retry(ctx, 2*requestTimeout, func(ctx context.Context) error {
		err := attempt(ctx)
		if errors.Is(err, nats.ErrNoResponders) || errors.Is(err, jetstream.ErrJetStreamNotEnabled) || errors.Is(err, jetstream.ErrJetStreamNotEnabledForAccount) {
			return permanent{fmt.Errorf("NATS has no JetStream for this account; start nats-server with --jetstream: %w", err)}
		}
		if refusal, is := errors.AsType[*jetstream.APIError](err); is {
			o.lowerReplicas(refusal.ErrorCode)
		}
		return err
	})
	if err != nil {
		return fmt.Errorf("opening the bucket %s: %w", name, err)
	}
	return nil
}

// lowerReplicas makes the next attempt ask for fewer replicas, if NATS has refused their number.
func (o *bucketOpener) lowerReplicas(refusal jetstream.ErrorCode) {
	switch {
	case refusal == codeNotClustered:
		o.replicas = 1
	case refusal != codeNoPeers:
	case o.shortSince.IsZero():
		o.shortSince = time.Now()
	case time.Since(o.shortSince) > peerTimeout:
		o.replicas = max(1, o.replicas-1)
	}
}

// replicate raises the replicas of a bucket that was made while NATS had fewer servers.
func (o *bucketOpener) replicate(ctx context.Context, name string) error {
	return retry(ctx, 2*requestTimeout, func(ctx context.Context) error {
		stream, err := o.js.Stream(ctx, name)
		if err != nil {
			return err
		}
		config := stream.CachedInfo().Config
		has := config.Replicas
		if cluster := stream.CachedInfo().Cluster; cluster == nil || cluster.Name == "" {
			// NATS 2.10 would take the higher number, and then not load the stream at its next start.
			return permanent{fmt.Errorf("%s has 1 of %d replicas, since NATS is a single server", name, wantedReplicas)}
		}
		if has >= wantedReplicas {
			return nil
		}
		config.Replicas = wantedReplicas
		if _, err := o.js.UpdateStream(ctx, config); err != nil {
			return permanent{fmt.Errorf("%s has %d of %d replicas: %w", name, has, wantedReplicas, err)}
		}
		return nil
	})
}
