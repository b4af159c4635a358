package cluster

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

const wantedReplicas = 3

// The codes by which NATS says that it has too few servers for a number of replicas.
const (
	codeNoPeers      jetstream.ErrorCode = 10005
	codeNotClustered jetstream.ErrorCode = 10074
)

// buckets is a cluster's part of JetStream.
type buckets struct {
	leases, rooms jetstream.KeyValue
	archive       *archive
	lease         time.Duration // as the bucket has it
}

func openBuckets(ctx context.Context, js jetstream.JetStream, config Config) (b buckets, err error) {
	keyValue := func(suffix string, ttl time.Duration) (jetstream.KeyValue, error) {
		name := config.Name + suffix
		return openOrCreate(ctx, name, js.KeyValue, func(ctx context.Context, replicas int) (jetstream.KeyValue, error) {
			return js.CreateKeyValue(ctx, jetstream.KeyValueConfig{Bucket: name, TTL: ttl, Replicas: replicas})
		})
	}
	if b.leases, err = keyValue("-nodes", config.Lease); err != nil {
		return b, err
	}
	if b.rooms, err = keyValue("-rooms", 0); err != nil {
		return b, err
	}
	if b.archive, err = openArchive(ctx, js, config.Name+"-saves"); err != nil {
		return b, err
	}
	return b, b.readSettings(ctx, config)
}

func (b *buckets) readSettings(ctx context.Context, config Config) error {
	return retry(ctx, requestTimeout, func(ctx context.Context) error {
		status, err := b.leases.Status(ctx)
		if err != nil {
			return err
		}
		if b.lease = status.TTL(); b.lease <= 0 {
			return settled{fmt.Errorf("the bucket %s has no time to live, so it is not Tickwire's: give the cluster another name", status.Bucket())}
		}
		if replicas := status.Config().Replicas; replicas < wantedReplicas {
			config.Logger.Warn("the cluster's buckets cannot outlast the loss of a NATS server", "replicas", max(replicas, 1), "wanted", wantedReplicas)
		}
		return nil
	})
}

// openOrCreate gives a new bucket as many replicas as NATS has servers for.
func openOrCreate[Bucket any](
	ctx context.Context, name string,
	open func(context.Context, string) (Bucket, error), create func(ctx context.Context, replicas int) (Bucket, error),
) (bucket Bucket, err error) {
	replicas := wantedReplicas
	err = retry(ctx, 2*requestTimeout, func(ctx context.Context) (err error) {
		if bucket, err = open(ctx, name); errors.Is(err, jetstream.ErrBucketNotFound) {
			bucket, err = create(ctx, replicas)
		}
		if refusal, is := errors.AsType[*jetstream.APIError](err); is && replicas > 1 {
			switch refusal.ErrorCode {
			case codeNotClustered:
				replicas = 1
			case codeNoPeers:
				replicas--
			}
		}
		if errors.Is(err, nats.ErrNoResponders) || errors.Is(err, jetstream.ErrJetStreamNotEnabled) || errors.Is(err, jetstream.ErrJetStreamNotEnabledForAccount) {
			return settled{fmt.Errorf("NATS has no JetStream for this account; start nats-server with --jetstream: %w", err)}
		}
		return err
	})
	if err != nil {
		return bucket, fmt.Errorf("opening the bucket %s: %w", name, err)
	}
	return bucket, nil
}
