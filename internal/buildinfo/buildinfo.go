package buildinfo

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"
)

const (
	// ModulePath is the path of Tickwire's Go module.
	ModulePath = "github.com/tickwire/tickwire"
	// Unreleased is Go's word for the version of a module that has none.
	Unreleased = "(devel)"
)

// Build identifies the build of a program. A game is only sure to run the same way twice on
// the same build.
type Build struct {
	Version      string // the main module's version, followed by Tickwire's if Tickwire is a dependency
	Revision     string // empty if the program does not know it
	Go, Platform string
}

func (b Build) String() string {
	return strings.Join(strings.Fields(fmt.Sprintln(b.Version, b.Revision, b.Go, b.Platform)), " ")
}

// This returns the Build of the running program.
func This() Build { return describe(read()) }

// Tickwire returns the Tickwire module that this program was built with, after any replace
// directive. For a Git clone it leaves out the version: Go derives that from the commit, which
// may never have been published.
func Tickwire() debug.Module {
	info := read()
	if info.Main.Path == ModulePath && info.Main.Sum != "" {
		return info.Main
	}
	module, _ := dependency(info)
	return module
}

func read() *debug.BuildInfo {
	if info, known := debug.ReadBuildInfo(); known {
		return info
	}
	return new(debug.BuildInfo)
}

func describe(info *debug.BuildInfo) Build {
	build := Build{Version: cmp.Or(info.Main.Version, Unreleased), Go: runtime.Version(), Platform: runtime.GOOS + "/" + runtime.GOARCH}
	if module, found := dependency(info); found {
		build.Version += ", Tickwire " + cmp.Or(module.Version, Unreleased)
	}
	for _, setting := range info.Settings {
		if setting.Key == "vcs.revision" {
			build.Revision = setting.Value
		}
	}
	return build
}

// dependency finds Tickwire among the dependencies of a program that imports it.
func dependency(info *debug.BuildInfo) (module debug.Module, found bool) {
	for _, required := range info.Deps {
		if required.Path == ModulePath {
			return *cmp.Or(required.Replace, required), true
		}
	}
	return module, false
}
