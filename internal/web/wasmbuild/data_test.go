package wasmbuild

import (
	"errors"
	"testing"

	"github.com/tickwire/tickwire/internal/testkit"
)

func TestDataSegmentsAreJoined(t *testing.T) {
	const header, before, after = "\x00asm\x01\x00\x00\x00", "\x0a\x02ab", "\x00\x01z"
	// Go's linker pads a section's length to five bytes.
	const split = header + before + "\x0b\x8e\x80\x80\x80\x00" + "\x02" + "\x00\x41\x05\x0b\x01z" + "\x00\x41\x01\x0b\x02xy" + after
	const joined = header + before + "\x0b\x0c" + "\x01" + "\x00\x41\x00\x0b\x06" + "\x00xy\x00\x00z" + after
	testkit.Equal(t, string(testkit.Must(joinData([]byte(split)))), joined)

	for _, wrong := range []string{"", split[:len(split)-5], header + "\x0b\x04\x01\x01\x01x"} {
		if _, err := joinData([]byte(wrong)); !errors.Is(err, errLayout) {
			t.Errorf("%q gave %v", wrong, err)
		}
	}
}
