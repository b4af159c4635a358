package cli

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/tickwire/tickwire/internal/wire"
)

const (
	modulePath = "github.com/tickwire/tickwire"
	unreleased = "(devel)"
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
	info, known := debug.ReadBuildInfo()
	if !known {
		info = new(debug.BuildInfo)
	}
	return fmt.Sprintf("%s, protocol %d, %s %s/%s", versionsIn(info), wire.Version, runtime.Version(), runtime.GOOS, runtime.GOARCH)
}

// versionsIn names Tickwire's version too if the program is a game's own.
func versionsIn(info *debug.BuildInfo) string {
	own := cmp.Or(info.Main.Version, unreleased)
	for _, module := range info.Deps {
		if module.Path == modulePath {
			return own + ", Tickwire " + cmp.Or(cmp.Or(module.Replace, module).Version, unreleased)
		}
	}
	return own
}
