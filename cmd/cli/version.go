package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/tickwire/tickwire/internal/buildinfo"
	"github.com/tickwire/tickwire/internal/wire"
)

func (a *app) versionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  arguments(0, 0, "no arguments"),
		Run:   func(*cobra.Command, []string) { fmt.Fprintln(a.stdout, a.programName(), "version", version()) },
	}
}

func version() string {
	build := buildinfo.This()
	return fmt.Sprintf("%s, protocol %d, %s %s", build.Version, wire.Version, build.Go, build.Platform)
}
