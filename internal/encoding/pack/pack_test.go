package pack_test

import (
	"errors"
	"fmt"
	"math"
	"testing"

	"github.com/tickwire/tickwire/internal/encoding/pack"
)

var errBad = errors.New("bad")

const parts = "\xac\x02" + "\x01" + "\x00\x00\x00\x00\x00\x00\xf8\x3f" + "\x02hi"

func readParts(data string) (string, error) {
	r := &pack.Reader{Rest: []byte(data), Malformed: errBad}
	return fmt.Sprintf("%d %v %v %s", r.Uint(), r.Bool(), r.Float(), r.Text()), r.Finish()
}

func TestPartsHaveTheirLayout(t *testing.T) {
	if got := pack.AppendText(pack.AppendFloat(pack.AppendBool(pack.AppendUint(nil, 300), true), 1.5), "hi"); string(got) != parts {
		t.Errorf("wrote %q", got)
	}
	if got, err := readParts(parts); got != "300 true 1.5 hi" || err != nil {
		t.Errorf("read %q and %v", got, err)
	}
}

func TestAnyOtherLengthIsAnError(t *testing.T) {
	for n := range len(parts) + 2 {
		if _, err := readParts((parts + "x")[:n]); errors.Is(err, errBad) == (n == len(parts)) {
			t.Errorf("%d bytes: got %v", n, err)
		}
	}
}

func TestACountCannotExceedTheBytesThatFollow(t *testing.T) {
	r := &pack.Reader{Rest: pack.AppendUint(nil, uint64(math.MaxUint64)), Malformed: errBad}
	for range r.Items {
		t.Fatal("an item was read")
	}
	if !errors.Is(r.Err, errBad) {
		t.Errorf("got %v", r.Err)
	}
}
