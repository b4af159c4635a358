package recording

import (
	"errors"
	"fmt"
	"io"

	"github.com/tickwire/tickwire/internal/encoding/pack"
	"github.com/tickwire/tickwire/systems"
)

// Replay runs a recording again. Call Begin, and then Step until either fails.
type Replay struct {
	Header Header

	chunks   chunkReader
	ticks    pack.Reader // the rest of the current chunk
	room     *systems.Room
	replayer *systems.Replayer

	recorded, replayed checksums
	changes            []byte // a buffer that each tick reuses
}

// Open reads the start of a recording. It returns ErrCut if even the start is incomplete.
func Open(file io.Reader) (*Replay, error) {
	p := &Replay{chunks: chunkReader{r: file}, ticks: pack.Reader{Malformed: ErrDamaged}, recorded: newChecksums(), replayed: newChecksums()}
	version, err := readMagic(&p.chunks)
	if err != nil {
		return nil, err
	}
	start, err := p.chunks.read()
	if err != nil {
		return nil, err
	}
	r := pack.Reader{Rest: start, Malformed: ErrDamaged}
	p.Header = readHeader(&r, version)
	p.recorded.readChanges(&r)
	if err := r.Finish(); err != nil {
		return nil, err
	}
	return p, nil
}

// Begin takes a room that has been made as Header says. It returns a *Difference if
// that room does not start as the recorded room did.
func (p *Replay) Begin(room *systems.Room) error {
	p.room, p.replayer = room, systems.NewReplayer(room)
	return p.verify(true)
}

// Step replays and verifies the next tick. It returns io.EOF after the last tick, ErrCut after the last tick of a
// recording that lacks its end, and a *Difference if the tick leaves the world in a different state than it did in
// the recording.
//
// A rule's fault is no error here. The room logs it and goes on, as the recorded room did.
func (p *Replay) Step() (err error) {
	if len(p.ticks.Rest) == 0 {
		if p.ticks.Rest, err = p.chunks.read(); err != nil {
			return err
		}
		if len(p.ticks.Rest) == 0 {
			return p.chunks.finish()
		}
	}
	inputs := p.ticks.Bytes()
	if p.recorded.readChanges(&p.ticks); p.ticks.Err != nil {
		return p.ticks.Err
	}
	tick := p.room.Now().Number + 1
	if err := p.replayer.Tick(inputs); errors.Is(err, systems.ErrBadInputs) {
		return fmt.Errorf("%w: tick %d: %w", ErrDamaged, tick, err)
	}
	return p.verify(false)
}

// BytesRead is how far into the file the replay has come.
func (p *Replay) BytesRead() int64 { return p.chunks.offset }

func (p *Replay) verify(atStart bool) error {
	p.changes = p.replayed.update(p.changes[:0], p.room.World())
	if details := differences(p.recorded, p.replayed); details != nil {
		return &Difference{Tick: p.room.Now().Number, AtStart: atStart, Details: details}
	}
	return nil
}
