package wasmbuild

import (
	"os/exec"
	"syscall"
	"testing"

	"github.com/tickwire/tickwire/internal/testkit"
)

func TestABackgroundCommandHasALowPriority(t *testing.T) {
	command := exec.CommandContext(t.Context(), "cat")
	input := testkit.Must(command.StdinPipe())
	testkit.NoError(t, startInBackground(command))
	// Linux reports 20 minus the niceness.
	if got := 20 - testkit.Must(syscall.Getpriority(syscall.PRIO_PROCESS, command.Process.Pid)); got < niceness {
		t.Errorf("the niceness is %d", got)
	}
	input.Close()
	testkit.NoError(t, command.Wait())
}
