// Release builds a server with the browser client inside, so that it needs neither Go
// nor the source where it runs.
//
//	go run github.com/tickwire/tickwire/cmd/release [-o FILE] [-os GOOS] [-arch GOARCH] [PACKAGE]
//
// PACKAGE is a game's own main package, and by default the tickwire command.
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"

	"github.com/tickwire/tickwire/internal/web/wasmbuild"
)

func main() {
	var target wasmbuild.Target
	flag.StringVar(&target.Output, "o", "", "write the program to `FILE` (default: as go build names it)")
	flag.StringVar(&target.OS, "os", "", "build for the system `GOOS` (default: this one)")
	flag.StringVar(&target.Arch, "arch", "", "build for the processor `GOARCH` (default: this one)")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "Usage: release [flags] [PACKAGE]\nBuilds a game's main package, or the tickwire command, with the browser client inside.")
		flag.PrintDefaults()
	}
	if flag.Parse(); flag.NArg() > 1 {
		fmt.Fprintf(os.Stderr, "release: flags come first and then one package, but %q follows it\n", flag.Arg(1))
		os.Exit(2)
	}
	target.Package = cmp.Or(flag.Arg(0), "github.com/tickwire/tickwire/cmd/tickwire")
	if err := release(target); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

func release(target wasmbuild.Target) error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	source, err := wasmbuild.RequiredSource(ctx)
	if err != nil {
		return err
	}
	client, err := wasmbuild.Build(ctx, source, wasmbuild.Foreground)
	if err != nil {
		return err
	}
	return wasmbuild.Release(ctx, source, client, target)
}
