package recording

import (
	"fmt"
	"io"
	"log/slog"
	"math"
	"time"

	"github.com/tickwire/tickwire/internal/buildinfo"
	"github.com/tickwire/tickwire/internal/encoding/pack"
	"github.com/tickwire/tickwire/systems"
)

// Recorder is an observer that records one room. Use it on the room's goroutine.
type Recorder struct {
	room    *systems.Room
	spool   *spool
	sums    checksums
	stopped bool

	path, older string // the path of its file, and the new path of the previous recording

	inputs, tick []byte // buffers that each tick reuses
}

// Create begins DIR/ROOM.replay, and attaches its recorder to a room that has started or been
// restored and has not ticked since. An older file of that name is renamed.
func Create(dir string, start Start, room *systems.Room, logger *slog.Logger) (*Recorder, error) {
	file, older, err := createFile(dir, room.Config().Name)
	if err != nil {
		return nil, fmt.Errorf("cannot record: %w", err)
	}
	r := newRecorder(file, start, room, logger.With("file", file.Name()))
	r.path, r.older = file.Name(), older
	return r, nil
}

func newRecorder(file io.WriteCloser, start Start, room *systems.Room, logger *slog.Logger) *Recorder {
	room.Inputs().Enable()
	header := Header{
		Start: start, Origin: room.Config().Origin(), Room: room.Config().Name, Seed: room.Config().Seed, Nonce: room.Config().Nonce,
		Time: time.UnixMilli(int64(math.Round(room.Now().Unix * 1000))), Build: buildinfo.This(),
	}
	r := &Recorder{room: room, sums: newChecksums()}
	r.spool = newSpool(file, r.sums.update(header.append(nil), room.World()), logger)
	room.Attach(r)
	return r
}

// Intake does nothing, because a recorder brings nothing into the room.
func (r *Recorder) Intake() {}

// Observe records the tick that is ending, without waiting for the disk. If the disk
// fails or falls behind, that is logged once and the recording stops there.
func (r *Recorder) Observe() {
	r.inputs = r.room.Inputs().Take(r.inputs[:0]) // Even a stopped recorder takes the inputs, or they would pile up.
	if !r.stopped {
		r.tick = r.sums.update(pack.AppendText(r.tick[:0], r.inputs), r.room.World())
		r.stopped = !r.spool.add(r.tick)
	}
}

// Close writes what is left, and is called once. An error says why the recording is
// incomplete, and has been logged.
func (r *Recorder) Close() error {
	r.stopped = true
	return r.spool.close()
}

// Discard is called in place of Close. It deletes the recording, and gives the previous recording its name back.
func (r *Recorder) Discard() {
	_ = r.Close() // It does not matter whether the file is whole.
	if err := removeFile(r.path, r.older); err != nil {
		r.spool.logger.Error("the recording cannot be deleted", "cause", err)
	}
}
