package cli

import (
	"testing"

	"github.com/tickwire/tickwire/internal/testkit"
	"github.com/tickwire/tickwire/netsync/transport"
)

func TestEachClientLocksTheFirstFreeGuestOfItsServer(t *testing.T) {
	storage := t.TempDir()
	lock := func(host, pin string) (string, func() error) {
		secret, unlock, err := lockGuest(storage, transport.URL{Host: host, Pin: pin})
		testkit.NoError(t, err)
		t.Cleanup(func() { testkit.NoError(t, unlock()) })
		return secret, unlock
	}
	first, unlockFirst := lock("a:1", "pin")
	second, _ := lock("a:1", "pin")
	testkit.NoError(t, unlockFirst())
	otherPin, _ := lock("a:1", "other")
	noPin, _ := lock("a:1", "")
	otherNode, _ := lock("b:2", "pin")
	testkit.Equal(t, otherNode, first)
	testkit.Equal(t, len(map[string]bool{first: true, second: true, otherPin: true, noPin: true}), 4)
}
