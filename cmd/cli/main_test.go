package cli

import (
	"cmp"
	"os"
	"runtime"
	"testing"

	"github.com/tickwire/tickwire/internal/testkit"
)

// programVariable makes the test binary act as the tickwire program.
const programVariable = "CLI_TEST_AS_PROGRAM"

func TestMain(m *testing.M) {
	if os.Getenv(programVariable) != "" {
		Main(nil)
		return
	}
	_ = os.Setenv(lazyClientVariable, "1") // No test here needs the browser client, so no server is to start a compiler.
	// A client keeps its guest's secret in the user's configuration folder, so the tests get a folder of their own.
	config := testkit.Must(os.MkdirTemp("", "tickwire-config-"))
	defer func() { _ = os.RemoveAll(config) }()
	variable := map[string]string{"darwin": "HOME", "windows": "AppData"}[runtime.GOOS]
	if err := os.Setenv(cmp.Or(variable, "XDG_CONFIG_HOME"), config); err != nil {
		panic(err)
	}
	m.Run()
}
