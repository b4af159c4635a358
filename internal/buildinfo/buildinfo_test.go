package buildinfo

import (
	"runtime/debug"
	"testing"
)

func TestAGamesOwnBuildNamesItsTickwire(t *testing.T) {
	other := &debug.Module{Path: "example.com/other", Version: "v9.0.0"}
	for want, modules := range map[string][]*debug.Module{
		"(devel)":                   {other},
		"(devel), Tickwire v1.2.0":  {other, {Path: ModulePath, Version: "v1.2.0"}},
		"(devel), Tickwire v1.3.0":  {{Path: ModulePath, Version: "v1.2.0", Replace: &debug.Module{Version: "v1.3.0"}}},
		"(devel), Tickwire (devel)": {{Path: ModulePath, Version: "v1.2.0", Replace: &debug.Module{Path: "../tickwire"}}},
	} {
		build := describe(&debug.BuildInfo{Deps: modules, Settings: []debug.BuildSetting{{Key: "vcs.revision", Value: "abc"}}})
		if build.Version != want || build.Revision != "abc" {
			t.Errorf("got %+v, want the version %q", build, want)
		}
	}
}
