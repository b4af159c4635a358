package cli

import (
	"math/rand/v2"
	"time"

	"github.com/spf13/pflag"

	"github.com/tickwire/tickwire/netsync/transport"
)

// linkFlags describe a simulated network link.
type linkFlags struct {
	lag, jitter time.Duration
	lossPercent float64
}

func (f *linkFlags) declare(flags *pflag.FlagSet) {
	flags.DurationVar(&f.lag, "lag", 0, "simulate a round trip of `D`, such as 150ms")
	flags.DurationVar(&f.jitter, "jitter", 0, "make each packet early or late by up to `D`")
	flags.Float64Var(&f.lossPercent, "loss", 0, "lose `PERCENT` of the packets in each direction")
}

func (f linkFlags) link() (link transport.Link, err error) {
	switch {
	case f.lag < 0 || f.lag > transport.MaxLag:
		return link, usagef("--lag must be from 0 to %v, not %v", transport.MaxLag, f.lag)
	case f.jitter < 0 || f.jitter > transport.MaxLag:
		return link, usagef("--jitter must be from 0 to %v, not %v", transport.MaxLag, f.jitter)
	case !(f.lossPercent >= 0 && f.lossPercent <= 100):
		return link, usagef("--loss must be a percentage from 0 to 100, not %v", f.lossPercent)
	}
	return transport.Link{Lag: f.lag, Jitter: f.jitter, Loss: f.lossPercent / 100, Seed: rand.Uint64()}, nil
}
