package roomname

import (
	"strings"
	"testing"
)

func TestOnlyTheNamesOfCreatedRoomsAreReserved(t *testing.T) {
	for _, kind := range []string{"a", "dungeon", strings.Repeat("long", 16)} {
		if name := Created(kind, [16]byte{1, 2, 3}); !Valid(name) || !IsCreated(name) {
			t.Errorf("%q is not the name of a created room", name)
		}
	}
	for _, name := range []string{"", "main", "red--blue", "match-abcdefghijklmnopqrstu", "--abcdefghijklmnopqrstu", "123e4567-e89b-12d3-a456-426614174000"} {
		if IsCreated(name) {
			t.Errorf("%q is reserved", name)
		}
	}
}
