package integration

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tickwire/tickwire/internal/buildinfo"
	"github.com/tickwire/tickwire/internal/testkit"
)

// testOnly are the modules that a program must not get by importing Tickwire.
var testOnly = []string{
	"github.com/chromedp/",
	"github.com/nats-io/jwt/",
	"github.com/nats-io/nats-server/",
	"github.com/yuin/goldmark",
	"mvdan.cc/sh/",
}

// The game starts from Tickwire's own requirements and checksums, which is what "go mod tidy"
// would copy, so the test needs no network.
func TestAGameInheritsNoRequirementOfTheTests(t *testing.T) {
	requirements, checksums := string(testkit.Must(os.ReadFile("../go.mod"))), string(testkit.Must(os.ReadFile("../go.sum")))
	command := exec.CommandContext(t.Context(), "go", "list", "-deps", "-f", "{{.Module}}", ".")
	command.Env = append(os.Environ(), "GOWORK=off")
	command.Dir = testkit.WriteFiles(t, t.TempDir(), testkit.Files{
		"go.mod": strings.Replace(requirements, buildinfo.ModulePath, "game", 1) +
			fmt.Sprintf("require %s v0.0.0\nreplace %[1]s => %q\n", buildinfo.ModulePath, testkit.Must(filepath.Abs(".."))),
		"go.sum":  checksums,
		"main.go": `package main; import _ "` + buildinfo.ModulePath + `/cmd/cli"`,
	})
	built, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("a game outside the workspace does not build: %v\n%s", err, built)
	}
	testkit.Contains(t, string(built), "github.com/quic-go/quic-go v")
	for _, module := range testOnly {
		if strings.Contains(requirements+checksums+string(built), module) {
			t.Errorf("a game inherits %s; only integration/go.mod may require it", module)
		}
	}
}
