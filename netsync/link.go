package netsync

import (
	"cmp"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tickwire/tickwire/components"
	"github.com/tickwire/tickwire/internal/wire"
)

// These limit the input that one link may queue for one tick. At either limit, Serve stops reading until the next tick.
const (
	maxInputFrames = 512
	maxInputBytes  = 256 << 10
)

// Link is the pair of queues between one connection and the tick. Serve moves frames
// between the queues and a transport.Conn; tests and benchmarks call Deliver and Drain
// instead. Those two methods may run concurrently with the tick and with each other.
type Link struct {
	request      Request
	stats        *Stats
	maxFrame     int
	hasClock     bool // The client has wire.FeatureClock.
	predicts     bool // The client has wire.FeaturePrediction.
	followsMoves bool // The client has wire.FeatureMoves.
	hasDatagrams bool // The connection uses package repair.

	rulesEdition uint64 // the predicted rules that the link has been sent; only the tick uses it

	answered chan struct{} // closed once the request has been admitted or refused
	refusal  error
	closing  wire.Close // what a refused client is told

	mutex  sync.Mutex
	input  input
	output []byte // the queued frames, each after its length in 4 bytes
	unsent int    // counts the bytes of output, and the bytes that Drain is still writing
	ended  bool   // The tick has queued the last frame.

	// While isWithholding is set, frames are queued in withheld instead of output.
	isWithholding bool
	withheld      []byte
	// While skipsToKeyframe is set, Drain leaves out the sections of batches. The next keyframe clears it.
	skipsToKeyframe atomic.Bool

	bytesOut, bytesIn uint64 // the totals of all frames so far

	draining  []byte
	hasWriter atomic.Bool   // Serve is running, and must be woken for new output.
	written   chan struct{} // signals new output
	emptied   chan struct{} // signals that the tick has taken the input
	finished  chan struct{} // closed once the last frame is queued
	broken    chan struct{} // closed once the connection is lost, or the client has broken the protocol
}

// input is what a client has sent since the last tick.
type input struct {
	commands                []command
	frames, bytes           int
	ackedTick, ackedMessage uint64
	ackedAt                 time.Time // when the acknowledgement of ackedTick arrived
	askedTiming             bool
	corrections             wire.Corrections
	resync                  bool
	isReplicaWrong          bool // That is the reason for the resync.
	goodbye                 bool
	lost                    bool  // The connection is gone.
	malformed               error // how the client has broken the protocol
}

// A command is a client's command, message or input, which share one series of sequence numbers, or a lone stamp.
type command struct {
	kind wire.Type
	wire.Command
	message *wire.Message
	input   components.AgentInput
	stamp   wire.Stamp
	arrived time.Time // set only for a lone stamp
	heldAt  uint64    // the tick in which it began to wait
	size    int       // without the stamp
}

func newLink(request Request, stats *Stats, maxFrame int) *Link {
	return &Link{
		request: request, stats: stats, maxFrame: maxFrame, hasClock: request.features&wire.FeatureClock != 0,
		hasDatagrams: request.features&wire.FeatureDatagrams != 0, predicts: request.features&wire.FeaturePrediction != 0,
		followsMoves: request.FollowsMoves(),
		answered:     make(chan struct{}), finished: make(chan struct{}), broken: make(chan struct{}),
		written: make(chan struct{}, 1), emptied: make(chan struct{}, 1),
	}
}

// Wait returns once the room has answered the request: with nil, or with the cause of
// its refusal. Either way the link holds the answer for the client.
func (l *Link) Wait() error {
	<-l.answered
	return l.refusal
}

// Refusal returns the last frame of a link for which Wait has returned an error.
func (l *Link) Refusal() wire.Close { return l.closing }

func (l *Link) refuse(closing wire.Close, cause error) {
	l.end(&closing)
	l.refusal, l.closing = cause, closing
	close(l.answered)
}

// Deliver takes a frame from the client. After an error, the next tick ends the link.
func (l *Link) Deliver(frame []byte) (err error) {
	l.stats.BytesReceived.Add(uint64(len(frame)))
	var c command
	size := len(frame)
	if wire.TypeOf(frame) == wire.TypeStamp {
		var stamped []byte
		if c.stamp, stamped, err = wire.ParseStamp(frame); len(stamped) > 0 && err == nil {
			frame = stamped
		}
	}
	var ack wire.Ack
	var heard wire.Heard
	var corrections wire.Corrections
	kind := wire.TypeOf(frame)
	c.kind, c.size = kind, len(frame)
	switch kind {
	case wire.TypeStamp:
		c.arrived = time.Now()
	case wire.TypeInput:
		var in wire.Input
		in, err = wire.ParseInput(frame)
		c.Sequence, c.input = in.Sequence, in.AgentInput
	case wire.TypeCommand:
		c.Command, err = wire.ParseCommand(frame)
	case wire.TypeMessage:
		c.message = new(wire.Message)
		*c.message, err = wire.ParseMessage(frame)
		c.Sequence = c.message.Sequence
	case wire.TypeHeard:
		heard, err = wire.ParseHeard(frame)
	case wire.TypeAck:
		ack, err = wire.ParseAck(frame)
	case wire.TypeCorrections:
		corrections, err = wire.ParseCorrections(frame)
	case wire.TypeResync, wire.TypeAskTiming, wire.TypeGoodbye:
	default:
		err = fmt.Errorf("%w: a client may not send type %d", wire.ErrMalformed, kind)
	}
	if err != nil {
		l.stopReading(err)
		return err
	}
	l.mutex.Lock()
	defer l.mutex.Unlock()
	in := &l.input
	switch kind {
	case wire.TypeCommand, wire.TypeMessage, wire.TypeInput, wire.TypeStamp:
		in.commands = append(in.commands, c)
	case wire.TypeResync:
		in.isReplicaWrong = in.isReplicaWrong || len(frame) == 1
	case wire.TypeAskTiming:
		in.askedTiming = true
	case wire.TypeCorrections:
		in.corrections.Count += min(corrections.Count, maxReportedCorrections)
		in.corrections.Mistake = cmp.Or(in.corrections.Mistake, corrections.Mistake)
	}
	if ack.Tick > in.ackedTick {
		in.ackedAt = time.Now()
	}
	in.frames, in.bytes = in.frames+1, in.bytes+size
	l.bytesIn += uint64(size)
	in.ackedTick, in.ackedMessage = max(in.ackedTick, ack.Tick), max(in.ackedMessage, heard.Sequence)
	in.resync, in.goodbye = in.resync || kind == wire.TypeResync, in.goodbye || kind == wire.TypeGoodbye
	return nil
}

// Drop records that the connection is gone. The frames that were delivered earlier are still processed.
func (l *Link) Drop() { l.stopReading(nil) }

// stopReading records that the client has broken the protocol or, if malformed is nil, that
// the connection is gone.
func (l *Link) stopReading(malformed error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	in := &l.input
	if !in.lost && in.malformed == nil {
		close(l.broken)
	}
	in.lost, in.malformed = in.lost || malformed == nil, cmp.Or(malformed, in.malformed)
}

func (l *Link) inputFull() bool {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	return l.input.frames >= maxInputFrames || l.input.bytes >= maxInputBytes
}

// takeInput hands the input to the tick, and reuses spare for the next commands.
func (l *Link) takeInput(spare []command) input {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	in := l.input
	l.input = input{commands: spare[:0], goodbye: in.goodbye, lost: in.lost, malformed: in.malformed}
	signal(l.emptied)
	return in
}

func signal(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}
