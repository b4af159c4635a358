package cli

import (
	"os"
	"testing"
)

// programVariable makes the test binary act as the tickwire program.
const programVariable = "CLI_TEST_AS_PROGRAM"

func TestMain(m *testing.M) {
	if os.Getenv(programVariable) != "" {
		Main(nil)
		return
	}
	_ = os.Setenv(lazyClientVariable, "1") // No test here needs the browser client, so no server is to start a compiler.
	m.Run()
}
