package saves

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/cespare/xxhash/v2"

	"github.com/tickwire/tickwire/internal/testkit"
)

var sampleBody = bytes.Repeat([]byte("a saved world, "), 20)

// framed puts the magic, a version and a right checksum around any contents.
func framed(version uint16, contents []byte) []byte {
	data := append(binary.LittleEndian.AppendUint16([]byte(magic), version), contents...)
	return binary.LittleEndian.AppendUint64(data, xxhash.Sum64(data))
}

func contentsOf(body []byte) []byte {
	sealed := Seal(nil, body)
	return sealed[versionEnd : len(sealed)-checksumBytes]
}

func TestBodiesOfAnySizeComeBackAndShrinkWhereTheyCan(t *testing.T) {
	for _, size := range []int{0, 1, 2, 17, 1000, blockBytes - 1, blockBytes, blockBytes + 1, 3 * blockBytes} {
		for most, body := range map[int][]byte{
			size + 40:        noise(size),
			size/200 + 60:    make([]byte, size),
			size*51/100 + 81: append(noise(size/2), make([]byte, size-size/2)...),
		} {
			sealed, kept := bytes.CutPrefix(Seal([]byte("before"), body), []byte("before"))
			if got := testkit.Must(Unseal(sealed)); !kept || got == nil || !bytes.Equal(got, body) {
				t.Errorf("a body of %d bytes came back changed", size)
			}
			if len(sealed) > most {
				t.Errorf("%d bytes were sealed in %d, want at most %d", size, len(sealed), most)
			}
		}
	}
}

func TestFormatOneStillOpens(t *testing.T) {
	if got := testkit.Must(Unseal(testkit.Must(os.ReadFile("testdata/format1.save")))); !bytes.Equal(got, sampleBody) {
		t.Errorf("got %q", got)
	}
}

func TestEveryCutAndChangeIsDamage(t *testing.T) {
	for _, body := range [][]byte{nil, sampleBody, noise(100)} {
		for _, data := range damages(Seal(nil, body)) {
			_, err := Unseal(data)
			testkit.ErrorIs(t, err, ErrDamaged)
		}
	}
}

func TestALaterFormatIsNotDamage(t *testing.T) {
	_, err := Unseal(framed(2, nil))
	testkit.ErrorIs(t, err, ErrNewer, "a newer Tickwire", "format 2")
}

func TestWrongNumbersUnderARightChecksumAreRefused(t *testing.T) {
	good := contentsOf(sampleBody)
	wrong := [][]byte{framed(0, good), framed(1, append(slices.Clone(good), 0))}
	for i := range good {
		wrong = append(wrong, framed(1, good[:i]))
	}
	for _, size := range []uint64{0, 299, 301, 1 << 40, math.MaxUint64} {
		wrong = append(wrong, framed(1, append(binary.LittleEndian.AppendUint64(nil, size), good[sizeBytes:]...)))
	}
	for _, data := range wrong {
		_, err := Unseal(data)
		testkit.ErrorIs(t, err, ErrDamaged, "header")
	}
}

func FuzzUnseal(f *testing.F) {
	for _, body := range [][]byte{nil, sampleBody, noise(40), make([]byte, blockBytes+1)} {
		f.Add(contentsOf(body))
	}
	f.Fuzz(func(t *testing.T, input []byte) {
		// The frame gets the input past the checksum.
		for _, data := range [][]byte{input, framed(formatVersion, input)} {
			if _, err := Unseal(data); err != nil && !errors.Is(err, ErrDamaged) && !errors.Is(err, ErrNewer) {
				t.Errorf("an error without a cause: %v", err)
			}
		}
		if got := testkit.Must(Unseal(Seal(nil, input))); !bytes.Equal(got, input) {
			t.Errorf("%x came back as %x", input, got)
		}
	})
}

func BenchmarkSeal(b *testing.B) {
	body := bytes.Repeat(append(noise(500), make([]byte, 500)...), 1000)
	sealed := Seal(nil, body)
	b.SetBytes(int64(len(body)))
	b.ReportAllocs()
	for b.Loop() {
		sealed = Seal(sealed[:0], body)
	}
}
