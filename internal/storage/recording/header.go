package recording

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/tickwire/tickwire/internal/buildinfo"
	"github.com/tickwire/tickwire/internal/encoding/pack"
)

const (
	magic         = "TWREPLAY"
	formatVersion = 2 // Version 1 differs only in that it has fewer kinds of input.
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
	Room  string
	Seed  uint64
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
	return pack.AppendText(dst, h.State)
}

func readHeader(r *pack.Reader) (h Header) {
	for _, text := range []*string{&h.GameName, &h.GameHash, &h.Room, &h.Build.Version, &h.Build.Revision, &h.Build.Go, &h.Build.Platform} {
		*text = r.Text()
	}
	h.Seed = r.Uint()
	h.Time = time.UnixMilli(int64(r.Uint()))
	h.AllowDataLoss = r.Bool()
	if state := r.Bytes(); len(state) > 0 {
		h.State = state
	}
	return h
}

func readMagic(chunks *chunkReader) error {
	got, err := chunks.take(int64(len(magic)) + 1)
	switch {
	case !strings.HasPrefix(magic, string(got[:min(len(got), len(magic))])):
		return errors.New("this is not a recording; serve --record writes those")
	case err == nil && (got[len(magic)] < 1 || got[len(magic)] > formatVersion):
		return fmt.Errorf("the recording has format version %d, and this build reads versions 1 to %d", got[len(magic)], formatVersion)
	}
	return err
}
