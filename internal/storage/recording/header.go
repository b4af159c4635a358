package recording

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/tickwire/tickwire/internal/buildinfo"
	"github.com/tickwire/tickwire/internal/encoding/pack"
	"github.com/tickwire/tickwire/systems"
	"github.com/tickwire/tickwire/systems/outbox"
)

const (
	magic         = "TWREPLAY"
	formatVersion = 3 // Earlier versions have fewer kinds of input, and no origin or nonce.
)

// Start is what a room was made from.
type Start struct {
	GameName, GameHash string
	State              []byte // the state that the room was restored from; nil for a fresh room
	AllowDataLoss      bool   // whether restoring could drop data
}

// Header has all that is needed to make the recorded room again.
type Header struct {
	Start
	systems.Origin
	Room  string
	Seed  uint64
	Nonce outbox.Nonce
	Time  time.Time // what the room's clock showed while it started
	Build buildinfo.Build
}

func (h Header) append(dst []byte) []byte {
	for _, text := range []string{h.GameName, h.GameHash, h.Room, h.Build.Version, h.Build.Revision, h.Build.Go, h.Build.Platform} {
		dst = pack.AppendText(dst, text)
	}
	dst = pack.AppendUint(dst, h.Seed)
	dst = pack.AppendUint(dst, uint64(h.Time.UnixMilli()))
	dst = pack.AppendBool(dst, h.AllowDataLoss)
	return append(h.Origin.Append(pack.AppendText(dst, h.State)), h.Nonce[:]...)
}

func readHeader(r *pack.Reader, version byte) (h Header) {
	for _, text := range []*string{&h.GameName, &h.GameHash, &h.Room, &h.Build.Version, &h.Build.Revision, &h.Build.Go, &h.Build.Platform} {
		*text = r.Text()
	}
	h.Seed = r.Uint()
	h.Time = time.UnixMilli(int64(r.Uint()))
	h.AllowDataLoss = r.Bool()
	if state := r.Bytes(); len(state) > 0 {
		h.State = state
	}
	if version >= 3 {
		h.Origin = systems.ReadOrigin(r)
		copy(h.Nonce[:], r.Take(uint64(len(h.Nonce))))
	}
	return h
}

// readMagic reads the beginning of a file, and returns the version of its format.
func readMagic(chunks *chunkReader) (version byte, err error) {
	got, err := chunks.take(int64(len(magic)) + 1)
	switch {
	case !strings.HasPrefix(magic, string(got[:min(len(got), len(magic))])):
		return 0, errors.New("this is not a recording; serve --record writes those")
	case err != nil:
		return 0, err
	case got[len(magic)] < 1 || got[len(magic)] > formatVersion:
		return 0, fmt.Errorf("the recording has format version %d, and this build reads versions 1 to %d", got[len(magic)], formatVersion)
	}
	return got[len(magic)], nil
}
