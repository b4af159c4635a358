package cli

import (
	"os"
	"slices"
	"time"

	"github.com/spf13/pflag"

	"github.com/tickwire/tickwire"
	"github.com/tickwire/tickwire/internal/storage/cluster"
)

var clusterFlags = []string{"nats", "advertise", "cluster", "lease", "nats-creds", "nats-ca", "nats-cert", "nats-key"}

func declareCluster(flags *pflag.FlagSet, c *tickwire.ClusterConfig) {
	flags.StringVar(&c.NATS, "nats", "", "be one node of a cluster, through the NATS servers at `URL`, or several with commas")
	flags.StringVar(&c.Advertise, "advertise", "", "send clients to this node at `ADDR`, instead of where it listens")
	flags.StringVar(&c.Name, "cluster", "", "keep this cluster apart from others on the same NATS by `NAME` (default tickwire)")
	flags.DurationVar(&c.Lease, "lease", 0, "in a new cluster, let a silent node keep its rooms for `D` (default "+cluster.DefaultLease.String()+")")
	flags.StringVar(&c.CredentialsFile, "nats-creds", "", "sign in to NATS with the credentials or the NKey seed in `FILE`")
	flags.StringVar(&c.CAFile, "nats-ca", "", "verify NATS's certificate with the authority in `FILE`")
	flags.StringVar(&c.CertFile, "nats-cert", "", "show NATS the certificate in `FILE`")
	flags.StringVar(&c.KeyFile, "nats-key", "", "the `FILE` with that certificate's key")
}

// completeCluster checks the cluster flags, and reads the NATS credentials from the
// environment variables that NATS's own tools use.
func completeCluster(flags *pflag.FlagSet, config *tickwire.ServerConfig) error {
	c := &config.Cluster
	first := slices.IndexFunc(clusterFlags, flags.Changed)
	switch {
	case first < 0:
		return nil
	case c.NATS == "":
		return usagef("--%s needs the URL of NATS, as in --nats nats://HOST:4222", clusterFlags[first])
	case config.Data != "":
		return usagef("--data does not go with --nats: a node saves its rooms in NATS")
	case config.Watch:
		return usagef("--watch does not go with --nats: all nodes run the same game")
	case flags.Changed("lease") && c.Lease < time.Second:
		return usagef("--lease must be at least 1s, not %v", c.Lease)
	case (c.CertFile == "") != (c.KeyFile == ""):
		return usagef("--nats-cert and --nats-key go together")
	}
	c.User, c.Password, c.Token = os.Getenv("NATS_USER"), os.Getenv("NATS_PASSWORD"), os.Getenv("NATS_TOKEN")
	return nil
}
