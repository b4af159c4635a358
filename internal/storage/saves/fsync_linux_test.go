package saves

import (
	"os"
	"syscall"
	"testing"

	"github.com/tickwire/tickwire/internal/testkit"
)

func TestASyncThatFailsNamesItsFileAndCause(t *testing.T) {
	reader, writer, err := os.Pipe()
	testkit.NoError(t, err)
	defer reader.Close()
	defer writer.Close()
	testkit.ErrorIs(t, syncFile(writer), syscall.EINVAL, "sync "+writer.Name())
}
