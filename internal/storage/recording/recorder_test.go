package recording

import (
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"log/slog"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tickwire/tickwire/ecs"
	"github.com/tickwire/tickwire/systems"
)

// disk is a file that fills up, or makes writes wait for its gate to open.
type disk struct {
	space int
	gate  chan struct{}

	mutex sync.Mutex
	data  []byte
}

func (d *disk) Write(p []byte) (int, error) {
	if d.gate != nil {
		<-d.gate
	}
	d.mutex.Lock()
	defer d.mutex.Unlock()
	n := min(len(p), d.space-len(d.data))
	if d.data = append(d.data, p[:n]...); n < len(p) {
		return n, syscall.ENOSPC
	}
	return n, nil
}

func (d *disk) Close() error { return nil }

// replay returns how many ticks are on the disk, and what comes after them.
func (d *disk) replay(t *testing.T) (ticks uint64, err error) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	p, err := Open(bytes.NewReader(d.data))
	if err != nil {
		return 0, err
	}
	room := startedRoom(t, "main")
	for err = p.Begin(room); err == nil; {
		err = p.Step()
	}
	return room.Now().Number, err
}

func startedRoom(t *testing.T, name string) *systems.Room {
	room := systems.NewRoom(systems.Config{Name: name})
	if err := room.Start(); err != nil {
		t.Fatal(err)
	}
	return room
}

type session struct {
	*Recorder
	t   *testing.T
	log *bytes.Buffer
}

func recordTo(t *testing.T, d *disk) session {
	log := new(bytes.Buffer)
	return session{newRecorder(d, Start{}, startedRoom(t, "main"), slog.New(slog.NewTextHandler(log, nil))), t, log}
}

func (s session) tick() {
	if err := s.room.Tick(); err != nil {
		s.t.Fatal(err)
	}
}

func (s session) wantStopped(cause string) {
	s.t.Helper()
	err := s.Close()
	if log := s.log.String(); err == nil || !strings.Contains(err.Error(), cause) || strings.Count(log, "\n") != 1 || !strings.Contains(log, cause) {
		s.t.Errorf("got %v, want %s, logged once:\n%s", err, cause, log)
	}
}

func TestTickIsOnTheDiskWithinHalfASecond(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := &disk{space: 1 << 20}
		s := recordTo(t, d)
		defer s.Close()
		for want := uint64(1); want <= 3; want++ {
			s.tick()
			<-time.After(time.Second / 2)
			if ticks, err := d.replay(t); ticks != want || !errors.Is(err, ErrCut) {
				t.Errorf("got %d ticks and %v, want %d", ticks, err, want)
			}
		}
	})
}

func TestFullDiskStopsTheRecordingAndNotTheRoom(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := &disk{space: 500}
		s := recordTo(t, d)
		for range 300 {
			s.tick()
			<-time.After(time.Second / 30)
		}
		if left := s.room.Inputs().Take(nil); len(left) > len(s.inputs) {
			t.Errorf("%d bytes of inputs have piled up", len(left))
		}
		s.wantStopped(syscall.ENOSPC.Error())
		if ticks, err := d.replay(t); ticks == 0 || !errors.Is(err, ErrCut) {
			t.Errorf("got %d ticks and %v", ticks, err)
		}
	})
}

func TestSlowDiskStopsTheRecordingAndKeepsWhatWaited(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := &disk{space: 1 << 30, gate: make(chan struct{})}
		s := recordTo(t, d)
		player, err := s.room.Join(systems.Applicant{Name: "ann"})
		if err != nil {
			t.Fatal(err)
		}
		const tickBytes = maxWaiting / 16
		for range 40 {
			s.room.Submit(player, systems.Request{Name: "say", Params: ecs.Fields{"text": strings.Repeat("a", tickBytes)}})
			s.tick()
		}
		close(d.gate)
		s.wantStopped("fallen behind")
		if ticks, err := d.replay(t); ticks != 16 || !errors.Is(err, ErrCut) || len(d.data) > maxWaiting/100 {
			t.Errorf("got %d ticks in %d bytes, and %v", ticks, len(d.data), err)
		}
	})
}

func TestCloseGivesUpOnADiskThatHangs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := &disk{gate: make(chan struct{})}
		defer close(d.gate)
		recordTo(t, d).wantStopped("does not answer")
	})
}

func TestRoomsNameCannotLeaveTheFolder(t *testing.T) {
	for _, name := range []string{"../up", "a/b"} {
		_, err := Create(t.TempDir(), Start{}, startedRoom(t, name), slog.New(slog.DiscardHandler))
		if err == nil || !strings.Contains(err.Error(), "cannot name a file") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestClaimedLengthsAllocateNothing(t *testing.T) {
	for _, c := range []struct {
		stored, original uint32
		want             error
	}{{maxChunk, 0, ErrCut}, {maxChunk + 1, 0, ErrDamaged}, {4, maxChunk, ErrDamaged}} {
		body := []byte("four")
		head := binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(nil, c.stored), c.original)
		head = binary.LittleEndian.AppendUint32(head, crc32.Checksum(body, castagnoli))
		head = binary.LittleEndian.AppendUint32(head, crc32.Checksum(head, castagnoli))
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := Open(bytes.NewReader(append(append(Seal(), head...), body...)))
		runtime.ReadMemStats(&after)
		if allocated := after.TotalAlloc - before.TotalAlloc; !errors.Is(err, c.want) || allocated > 1<<20 {
			t.Errorf("%+v: got %v after allocating %d bytes", c, err, allocated)
		}
	}
}
