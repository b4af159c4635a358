package cli

import (
	"os"
	"testing"
)

// programVariable makes the test binary act as the tickwire program.
const programVariable = "CLI_TEST_AS_PROGRAM"

func TestMain(m *testing.M) {
	_ = os.Setenv(lazyClientVariable, "1") // No test here needs the browser client, so no server is to start a compiler.
	if os.Getenv(programVariable) != "" {
		Main(nil)
		return
	}
	m.Run()
}
