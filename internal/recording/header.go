package recording

import (
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"
	"time"

	"github.com/tickwire/tickwire/internal/pack"
)

const (
	magic         = "TWREPLAY"
	formatVersion = 1
)

// Start is what a room was made from.
type Start struct {
	GameName, GameHash string
	State              []byte // what it was restored from; nil for a fresh room
	AllowDataLoss      bool   // whether restoring could drop data
}

// Header has all that is needed to make the recorded room again.
type Header struct {
	Start
	Room  string
	Seed  uint64
	Time  time.Time // what the room's clock showed while it started
	Build Build
}

// Build describes a program. Only one build is sure to run a game the same way twice.
type Build struct {
	Version, Revision string // empty where the program does not know them
	Go, Platform      string
}

// ThisBuild describes the running program.
func ThisBuild() Build {
	build := Build{Go: runtime.Version(), Platform: runtime.GOOS + "/" + runtime.GOARCH}
	if info, ok := debug.ReadBuildInfo(); ok {
		build.Version = info.Main.Version
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				build.Revision = setting.Value
			}
		}
	}
	return build
}

func (b Build) String() string {
	return strings.Join(strings.Fields(fmt.Sprintln(b.Version, b.Revision, b.Go, b.Platform)), " ")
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
	case err == nil && got[len(magic)] != formatVersion:
		return fmt.Errorf("the recording has format version %d, and this build reads version %d", got[len(magic)], formatVersion)
	}
	return err
}
